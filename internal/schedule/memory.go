package schedule

import "slices"

// Block is a stretch of an arena that is needed from time First to time Last.
type Block struct {
	First, Last  int
	Size, Offset int
}

// Place gives the blocks their offsets, sharing memory between those that are never needed at the same time,
// and returns the size of the arena.
func Place(blocks []*Block) (size int) {
	var placed []*Block // by offset
	for _, b := range slices.SortedStableFunc(slices.Values(blocks), func(a, b *Block) int { return b.Size - a.Size }) {
		b.Offset = 0
		for _, other := range placed {
			if other.First <= b.Last && b.First <= other.Last && other.Offset < b.Offset+b.Size {
				b.Offset = max(b.Offset, other.Offset+other.Size)
			}
		}
		at, _ := slices.BinarySearchFunc(placed, b.Offset, func(other *Block, offset int) int { return other.Offset - offset })
		placed, size = slices.Insert(placed, at, b), max(size, b.Offset+b.Size)
	}
	return size
}
