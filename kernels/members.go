package kernels

import (
	"fmt"
	"math/bits"
)

// WordSize is the number of places that a Word covers.
const WordSize = 64

// Word is part of a set of places in a row: bit i stands for place Index*WordSize + i.
// A set is a list of words, none of them empty.
type Word struct {
	Bits  uint64
	Index int
}

// FirstPlaces returns the set of the places below n.
func FirstPlaces(n int) []Word {
	words := make([]Word, ceilDiv(n, WordSize))
	for i := range words {
		words[i] = Word{^uint64(0) >> max(0, (i+1)*WordSize-n), i}
	}
	return words
}

// Separate divides a set into the places where row is above the threshold and the others.
// It writes both to room, which is twice as long as the set. A word past the row's end reads its last word.
func (s *Set) Separate(room, members []Word, row []float32, threshold float32) (others, above []Word) {
	requireWords(row)
	low, high := s.separate(room[:2*len(members)], members, row, threshold)
	return room[:low], room[len(members):high]
}

// AddAt adds value to m wherever one set of its rows meets one set of its columns.
// A row or a word past the end stands for the last.
func (s *Set) AddAt(m *Matrix, rows, members []Word, value float32) {
	m.require("add at: matrix", m.Rows, m.Cols)
	requireWords(m.Data[:m.Cols*min(m.Rows, 1)])
	s.addAt(*m, rows, members, value)
}

func requireWords(row []float32) {
	if len(row) == 0 || len(row)%WordSize != 0 {
		rejectWords(row) // apart, so that the check is inlined
	}
}

func rejectWords(row []float32) {
	panic(fmt.Sprintf("kernels: a row of %d values is not made of words of %d", len(row), WordSize))
}

func (w Word) of(row []float32) *[WordSize]float32 {
	return (*[WordSize]float32)(row[min(uint(w.Index), uint(len(row)/WordSize-1))*WordSize:])
}

func separateGo(room, members []Word, row []float32, threshold float32) (low, high int) {
	high = len(members)
	for _, w := range members {
		values, above := w.of(row), uint64(0)
		for rest := w.Bits; rest != 0; rest &= rest - 1 {
			if values[bits.TrailingZeros64(rest)%WordSize] > threshold {
				above |= rest & -rest
			}
		}
		room[low], room[high] = Word{w.Bits &^ above, w.Index}, Word{above, w.Index}
		low, high = low+int(min(w.Bits&^above, 1)), high+int(min(above, 1))
	}
	return low, high
}

func addAtGo(m Matrix, rows, members []Word, value float32) {
	for _, r := range rows {
		for ; r.Bits != 0; r.Bits &= r.Bits - 1 {
			row := m.Row(int(min(uint(r.Index*WordSize+bits.TrailingZeros64(r.Bits)), uint(m.Rows-1))))
			for _, w := range members {
				for values, rest := w.of(row), w.Bits; rest != 0; rest &= rest - 1 {
					values[bits.TrailingZeros64(rest)%WordSize] += value
				}
			}
		}
	}
}
