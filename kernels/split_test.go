package kernels

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestScoreSplits(t *testing.T) {
	onEachSet(t, func(t *trial) {
		for _, classSizes := range [][]int32{{1}, {1, 1}, {0, 3}, {17, 0, 40}, {5, 6, 7, 8}} {
			const rows, features = 30, 9
			table := t.strided(rows, features, features)
			for i := range rows {
				table.Row(i)[0] = 1 // a constant feature
			}
			var samples []Sample
			var classes []int
			for class, size := range classSizes {
				for range size {
					samples = append(samples, Sample{t.random.Int32N(rows), t.random.Int32N(rows)})
					classes = append(classes, class)
				}
			}
			var splits Splits
			for lane := range SplitLanes {
				splits.Stride[lane] = features
				splits.Offset[lane], splits.Part[lane], splits.Position[lane] = int32(lane%features), -t.random.Int32N(2), t.random.Float32()
			}
			values := t.strided(len(samples), SplitLanes, SplitLanes)
			t.ScoreSplits(&splits, table.Data, samples, classSizes, values.Data)
			t.checkGuards()

			for lane := range SplitLanes {
				var column []float32
				var counts [2][4]float64
				var sizes [2]float64
				for i, sample := range samples {
					column = append(column, table.Data[sample[-splits.Part[lane]]*features+splits.Offset[lane]])
					require.Equal(t, column[i], values.Row(i)[lane])
					side := countAboveGo(column[i:], splits.Threshold[lane])
					counts[side][classes[i]]++
					sizes[side]++
				}
				low, high := float64(slices.Min(column)), float64(slices.Max(column))
				require.InDelta(t, low+float64(splits.Position[lane])*(high-low), splits.Threshold[lane], 1e-6)
				require.EqualValues(t, sizes[0], splits.Left[lane])
				purity := 0.0
				if low < high {
					purity = sum(8, func(k int) float64 { return counts[k/4][k%4] * counts[k/4][k%4] / sizes[k/4] })
				}
				require.InDelta(t, purity, splits.Purity[lane], 1e-4)
			}
		}
	})
}

func TestSeparateAndAddAt(t *testing.T) {
	onEachSet(t, func(t *trial) {
		for _, n := range widths {
			size := ceilDiv(n, WordSize) * WordSize
			row, sums := t.strided(1, size, size), t.matrix(70, size)
			before, members := sums.clone(), FirstPlaces(n)
			others, above := t.Separate(make([]Word, 2*len(members)), members, row.Data, row.Data[0])
			_, highest := t.Separate(make([]Word, 2*len(above)), above, row.Data, 2)
			require.False(t, slices.ContainsFunc(slices.Concat(others, above, highest), func(w Word) bool { return w.Bits == 0 }))
			for i, set := range [][]Word{others, above, highest} {
				t.AddAt(&sums, []Word{{0b101, 0}, {0b10, 1}}, set, float32(int(10)<<i))
			}
			t.expect("sums", sums, 1e-6, func(i, j int) float64 {
				switch value := row.Data[j]; {
				case j >= n || i != 0 && i != 2 && i != 65:
					return before.at(i, j)
				case value <= row.Data[0]:
					return before.at(i, j) + 10
				case value <= 2:
					return before.at(i, j) + 20
				}
				return before.at(i, j) + 60
			})
			astray := []Word{{^uint64(0), 1 << 40}, {1, -1}, {}}
			t.AddAt(&sums, astray, astray, 1)
			t.checkGuards()
		}
	})
}
