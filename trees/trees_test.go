package trees_test

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lncast/lncast/internal/golden"
	"github.com/lncast/lncast/kernels"
	"github.com/lncast/lncast/nn"
	"github.com/lncast/lncast/tensor"
	"github.com/lncast/lncast/trees"
)

func fit(t *testing.T, e trees.Ensemble, samples trees.Samples, labels []int) *trees.Forest {
	forest, err := e.Fit(t.Context(), nil, samples, labels)
	require.NoError(t, err)
	require.NoError(t, forest.Validate())
	return forest
}

func predict(t *testing.T, forest *trees.Forest, x *tensor.Dense) *tensor.Dense {
	probabilities, err := forest.Predict(t.Context(), nil, x)
	require.NoError(t, err)
	return probabilities
}

func randomProblem(rows, features, classes int) (*tensor.Dense, []int) {
	random := rand.New(rand.NewPCG(uint64(rows), 1))
	labels := make([]int, rows)
	for i := range labels {
		labels[i] = random.IntN(classes)
	}
	return nn.Normal().Draw(rows, features, random), labels
}

// The data is that of forest_case in testdata/golden.py.
func TestEachEnsembleIsAsGoodAsItsCounterpart(t *testing.T) {
	const half, features = 3000, 30
	state := 1
	draw := func() float64 {
		state = int(int64(state) * 48271 % math.MaxInt32)
		return float64(state) / math.MaxInt32
	}
	x, labels := tensor.NewDense(2*half, features), make([]int, 2*half)
	for i := range labels {
		row := x.Row(i)
		for j := range row {
			row[j] = float32(max(draw()-0.9*float64(j)/(features-1), 0))
		}
		if float64(row[0]*row[1]+row[1]*row[2]+row[2]*row[3]+row[3]*row[4]+row[4]*row[5]+row[20])+0.6*draw() > 1.2 {
			labels[i] = 1
		}
	}
	want, training := golden.Load(t, "forest"), trees.Rows(tensor.FromSlice(half, features, x.Data[:half*features]))
	for name, ensemble := range ensembles() {
		forest := fit(t, ensemble, training, labels[:half])
		scores := predict(t, forest, x)
		var wins, matches, nodes float64
		for i := half; i < 2*half; i++ {
			for j := half; j < 2*half && labels[i] == 1; j++ {
				if labels[j] == 0 {
					wins, matches = wins+float64(1+cmp.Compare(scores.At(i, 1), scores.At(j, 1)))/2, matches+1
				}
			}
		}
		assert.InDelta(t, want.Dense(name).Data[0], wins/matches, 0.005, name)
		if name == "extra trees" {
			for _, tree := range forest.Trees {
				nodes += float64(len(tree.Nodes)) / float64(len(forest.Trees))
			}
			assert.InEpsilon(t, want.Dense("nodes").Data[0], nodes, 0.02)
		}
	}
}

func ensembles() map[string]trees.Ensemble {
	return map[string]trees.Ensemble{
		"extra trees": trees.ExtraTrees{Seed: 1}, "random forest": trees.RandomForest{Seed: 1},
		"adaboost": trees.AdaBoost{}, "gbdt": trees.GBDT(), "xgboost": trees.SecondOrder(),
	}
}

func TestEveryEnsembleGrowsTheSameTreesOnAnyThreads(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(7))
	pool := kernels.NewPool(7)
	defer pool.Close()
	x, labels := randomProblem(100, 40, 2)
	for name, ensemble := range ensembles() {
		forest, err := ensemble.Fit(t.Context(), pool, trees.Rows(x), labels)
		require.NoError(t, err)
		assert.Equal(t, fit(t, ensemble, trees.Rows(x), labels), forest, name)
	}
}

func TestEveryEnsembleTakesTheEasiestAndTheEmptiestProblems(t *testing.T) {
	for name, ensemble := range ensembles() {
		x, labels := tensor.NewDense(40, 2), make([]int, 40)
		assert.Less(t, predict(t, fit(t, ensemble, trees.Rows(x), labels), x).At(0, 1), float32(0.05), name)
		for i := range 20 {
			labels[i] = 1
		}
		assert.InDelta(t, 0.5, predict(t, fit(t, ensemble, trees.Rows(x), labels), x).At(0, 1), 0.05, name)
		for i := range 20 {
			x.Set(i, 1, 3)
		}
		probabilities := predict(t, fit(t, ensemble, trees.Rows(x), labels), x)
		assert.InDeltaSlice(t, []float32{0, 1, 1, 0}, slices.Concat(probabilities.Row(0), probabilities.Row(39)), 0.06, name)
	}
}

func TestFullTreesRememberEverySample(t *testing.T) {
	for _, features := range []int{1, 5, 300} { // the last has more candidates than a vector has lanes
		x, labels := randomProblem(300, features, 4)
		probabilities := predict(t, fit(t, trees.ExtraTrees{Trees: 3}, trees.Rows(x), labels), x)
		for i, label := range labels {
			require.EqualValues(t, 1, probabilities.At(i, label))
		}
	}
}

func TestDrawingGoesOnUntilAFeatureVaries(t *testing.T) {
	x := tensor.NewDense(2, 100)
	x.Set(1, 57, math.SmallestNonzeroFloat32)
	assert.Equal(t, []float32{1, 0, 0, 1}, predict(t, fit(t, trees.ExtraTrees{}, trees.Rows(x), []int{0, 1}), x).Data)
}

func TestSamplesThatCannotBeToldApartShareALeaf(t *testing.T) {
	x := tensor.FromSlice(5, 1, []float32{-math.MaxFloat32, -math.MaxFloat32, -math.MaxFloat32, -math.MaxFloat32, math.MaxFloat32})
	probabilities := predict(t, fit(t, trees.ExtraTrees{}, trees.Rows(x), []int{0, 1, 1, 1, 0}), x)
	assert.Equal(t, []float32{0.25, 0.75, 1, 0}, probabilities.Data[6:])
}

func TestMinLeaf(t *testing.T) {
	x, labels := randomProblem(500, 9, 2)
	tree, sizes := fit(t, trees.ExtraTrees{Trees: 1, MinLeaf: 25}, trees.Rows(x), labels).Trees[0], map[int32]int{}
	for i := range x.Rows {
		at := int32(0)
		for n := tree.Nodes[0]; n.Feature != trees.Leaf; n = tree.Nodes[at] {
			if at = n.Next; x.At(i, int(n.Feature)) > n.Threshold {
				at++
			}
		}
		sizes[at]++
	}
	assert.Greater(t, len(sizes), 5)
	for _, size := range sizes {
		assert.GreaterOrEqual(t, size, 25)
	}
}

func TestPairsGiveTheBitsOfTheirRowsOnAnyThreadsAndInstructionSet(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(7))
	left, _ := randomProblem(23, 7, 2)
	right, _ := randomProblem(37, 12, 2)
	all, labels := randomProblem(23*37, 19, 3)
	var pairs [][2]int
	var chosen []int
	for n := range all.Rows {
		copy(all.Row(n), slices.Concat(left.Row(n/37), right.Row(n%37)))
		if n%3 == 0 {
			pairs, chosen = append(pairs, [2]int{n / 37, n % 37}), append(chosen, n)
		}
	}
	settings := trees.ExtraTrees{Trees: 12, MinLeaf: 2, Seed: 4}
	want := fit(t, settings, trees.Rows(all.SelectRows(chosen)), labels[:len(chosen)])
	byRows := predict(t, want, all)

	for i, set := range kernels.Available() {
		t.Setenv("LNCAST_ISA", set.String())
		pool := kernels.NewPool([]int{7, 2, 1}[i%3])
		forest, err := settings.Fit(t.Context(), pool, trees.Pairs(left, right, pairs), labels[:len(pairs)])
		require.NoError(t, err)
		require.Equal(t, want, forest)
		scores, err := forest.PredictPairs(t.Context(), pool, left, right, 2)
		require.NoError(t, err)
		for n, score := range scores.Data {
			require.Equal(t, byRows.At(n, 2), score)
		}
		pool.Close()
	}
}

func TestBadInputIsAnError(t *testing.T) {
	x, labels := randomProblem(4, 3, 2)
	try := func(x *tensor.Dense, labels []int) error {
		_, err := trees.ExtraTrees{}.Fit(t.Context(), nil, trees.Rows(x), labels)
		return err
	}
	assert.ErrorContains(t, try(x, labels[1:]), "3 labels for 4 samples")
	assert.ErrorContains(t, try(x, []int{0, 1, -1, 0}), "labels must be")
	assert.ErrorContains(t, try(tensor.NewDense(0, 3), nil), "nothing to learn")
	assert.ErrorContains(t, try(tensor.Full(4, 3, float32(math.NaN())), labels), "not a finite number")

	forest := fit(t, trees.ExtraTrees{}, trees.Rows(x), []int{0, 1, 0, 1})
	_, err := forest.Predict(t.Context(), nil, tensor.NewDense(1, 2))
	assert.ErrorContains(t, err, "rows of 2 features for a forest of 3")
	forest.Trees[5].Nodes[0].Next = 0
	assert.ErrorContains(t, forest.Validate(), "node 0 of tree 5")

	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = trees.ExtraTrees{}.Fit(cancelled, nil, trees.Rows(x), labels)
	assert.ErrorIs(t, err, context.Canceled)
}
