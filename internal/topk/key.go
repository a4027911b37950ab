package topk

import "math"

const signBit = 1 << 31

// Key maps a score that is not NaN to a whole number of the same order. Both zeros have one key.
func Key(score float32) uint32 {
	if score < 0 {
		return ^math.Float32bits(score)
	}
	return math.Float32bits(score) | signBit
}

// Score is the inverse of [Key].
func Score(key uint32) float32 {
	if key < signBit {
		return math.Float32frombits(^key)
	}
	return math.Float32frombits(key &^ signBit)
}
