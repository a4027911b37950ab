// Package topk keeps the best few of a stream of scored items.
package topk

import (
	"math"
	"slices"
)

// Item is something with a score. Of two with the same score, the one with the lower index is better.
type Item struct {
	Score float64
	Index int
}

func (a Item) beats(b Item) bool {
	return a.Score > b.Score || a.Score == b.Score && a.Index < b.Index
}

// Set holds the best k items so far. Its memory grows with the items held, so k may be huge.
type Set struct {
	k     int
	floor float64
	items []Item // once there are k, a heap with the worst at its root
}

// New returns an empty set for the best k items, where k is at least 1.
func New(k int) *Set { return &Set{k: k, floor: math.Inf(-1)} }

// Floor returns the score below which an item cannot enter.
func (s *Set) Floor() float64 { return s.floor }

// Offer adds an item if it is among the best so far, and reports whether it was.
func (s *Set) Offer(score float64, index int) bool {
	return score >= s.floor && s.add(Item{score, index})
}

func (s *Set) add(item Item) bool {
	switch {
	case len(s.items) < s.k:
		if s.items = append(s.items, item); len(s.items) < s.k {
			return true
		}
		for i := s.k/2 - 1; i >= 0; i-- {
			s.sink(i, s.items[i])
		}
	case item.beats(s.items[0]):
		s.sink(0, item)
	default:
		return false
	}
	s.floor = s.items[0].Score
	return true
}

func (s *Set) sink(at int, item Item) {
	for child := 2*at + 1; child < len(s.items); at, child = child, 2*child+1 {
		if child+1 < len(s.items) && s.items[child].beats(s.items[child+1]) {
			child++
		}
		if !item.beats(s.items[child]) {
			break
		}
		s.items[at] = s.items[child]
	}
	s.items[at] = item
}

// Drain empties the set and returns its items, best first. They are valid until the next Offer.
func (s *Set) Drain() []Item {
	items := s.items
	slices.SortFunc(items, func(a, b Item) int {
		if a.beats(b) {
			return -1
		}
		return 1
	})
	s.items, s.floor = items[:0], math.Inf(-1)
	return items
}
