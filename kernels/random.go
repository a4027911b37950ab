package kernels

import "math/bits"

// Key selects a stream of random numbers. Each number is a function of the key and its place
// (Threefry-2x32 with 20 rounds), so any thread, instruction set or device can make any part of a stream.
type Key [2]uint32

// NewKey returns the key of a seed.
func NewKey(seed uint64) Key { return Key{uint32(seed), uint32(seed >> 32)} }

// Derive returns the key of an independent stream, the nth of this one.
func (k Key) Derive(n uint64) Key { return k.hash(uint32(n), uint32(n>>32)) }

func (k Key) hash(x0, x1 uint32) Key {
	schedule := [3]uint32{k[0], k[1], k[0] ^ k[1] ^ 0x1bd11bda}
	x0, x1 = x0+k[0], x1+k[1]
	for group := range uint32(5) {
		for _, turn := range [2][4]int{{13, 15, 26, 6}, {17, 29, 16, 24}}[group%2] {
			x0 += x1
			x1 = bits.RotateLeft32(x1, turn) ^ x0
		}
		x0, x1 = x0+schedule[(group+1)%3], x1+schedule[(group+2)%3]+group+1
	}
	return Key{x0, x1}
}

// Permute returns the image of i under the key's random permutation of [0, n).
func (k Key) Permute(i, n int) int {
	requireRange("permute: index", i, i+1, n, 1)
	// A Feistel network permutes the next power of four; following it from there leads back below n.
	half := max(2, (bits.Len(uint(n-1))+1)/2)
	mask := uint32(1)<<half - 1
	for {
		left, right := uint32(i>>half), uint32(i)&mask
		for round := range uint32(6) {
			left, right = right, (left+k.hash(right, round)[0])&mask
		}
		if i = int(left)<<half | int(right); i < n {
			return i
		}
	}
}

// Uniform fills dst with the rows, starting at row first, of the key's endless matrix of numbers in [0, 1).
func (s *Set) Uniform(dst Matrix, first int, key Key) {
	dst.require("uniform: result", dst.Rows, dst.Cols)
	s.uniform(dst, first, key)
}

func uniformGo(dst Matrix, firstRow int, key Key) {
	for i := range dst.Rows {
		out := dst.Row(i)
		for j := range out {
			out[j] = float32(key.hash(uint32(j), uint32(firstRow+i))[0]>>8) / (1 << 24)
		}
	}
}
