//go:build linux && cgo

package cuda

import (
	"context"
	"errors"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lncast/lncast/autograd"
	"github.com/lncast/lncast/internal/conformance"
	"github.com/lncast/lncast/models"
	"github.com/lncast/lncast/models/dataset"
	"github.com/lncast/lncast/models/hgcgan"
	"github.com/lncast/lncast/models/resgcna"
)

func TestConformance(t *testing.T) {
	onEachDevice(t, func(t *testing.T, device *Device) { conformance.Run(t, device.NewBackend) })
}

// withMiRNAs returns invented data with all three relations.
func withMiRNAs(lncRNAs, miRNAs, diseases, links int) *dataset.Dataset {
	data := dataset.Synthetic(lncRNAs, diseases, links, 1)
	data.MiRNAs = dataset.Numbered("m", miRNAs)
	data.LncRNAMiRNA = dataset.Synthetic(lncRNAs, miRNAs, links, 2).Associations
	data.MiRNADisease = dataset.Synthetic(miRNAs, diseases, links, 3).Associations
	return data
}

// losses trains for three epochs, and returns the losses of each.
func losses(ctx context.Context, network models.Network, data *dataset.Dataset, run models.Run) (all []float32, err error) {
	run.Loss = func(_ int, losses []float32) { all = append(all, losses...) }
	training, err := network.NewTraining(ctx, data, run)
	if err != nil {
		return nil, err
	}
	for i := 0; i < 3 && err == nil; i++ {
		err = training.Run(ctx, run, 1)
	}
	return all, errors.Join(err, training.Close())
}

func TestModelsTrainAsOnTheCPU(t *testing.T) {
	graph, gan := resgcna.New(), hgcgan.New()
	graph.Width, graph.Rate = 72, 1e-3
	gan.Hidden, gan.Batch, gan.GeneratorSteps, gan.CriticSteps, gan.Rate = 48, 8, 2, 1, 1e-3
	paper := *gan
	paper.Variant = hgcgan.Paper
	data := withMiRNAs(33, 21, 110, 250)
	onEachDevice(t, func(t *testing.T, device *Device) {
		for _, network := range []models.Network{graph, gan, &paper} {
			want, err := losses(t.Context(), network, data, models.Run{Seed: 1})
			require.NoError(t, err)
			require.GreaterOrEqual(t, len(want), 3)

			// Two trainings share the device, as folds do.
			var got [2][]float32
			var errs [2]error
			var both sync.WaitGroup
			for i := range got {
				both.Go(func() {
					got[i], errs[i] = losses(t.Context(), network, data, models.Run{Seed: 1, Backend: device.NewBackend})
				})
			}
			both.Wait()
			require.NoError(t, errors.Join(errs[:]...))
			t.Log(network.Name(), "CPU", want, "CUDA", got[0])
			assert.Equal(t, got[0], got[1], "a seed gives the same bits")
			for i, loss := range want {
				assert.InDelta(t, loss, got[0][i], 1e-5+1e-3*float64(max(loss, -loss)), "%s, loss %d", network.Name(), i)
			}
		}
	})
}

// recorder is a backend that remembers the launches of its programs.
type recorder struct {
	autograd.Backend
	steps [][]*launch
}

func (r *recorder) Load(plan *autograd.Plan) (autograd.Program, error) {
	loaded, err := r.Backend.Load(plan)
	if err == nil {
		r.steps = append(r.steps, loaded.(*program).launches)
	}
	return loaded, err
}

// load returns the launches of each kind of step that the network takes.
func load(t *testing.T, network models.Network, data *dataset.Dataset) [][]*launch {
	backend, err := openStandIn(t).NewBackend()
	require.NoError(t, err)
	r := &recorder{Backend: backend}
	_, err = network.NewTraining(t.Context(), data, models.Run{Backend: func() (autograd.Backend, error) { return r, nil }})
	require.NoError(t, errors.Join(err, r.Close()))
	return r.steps
}

func TestAStepTakesFewLaunches(t *testing.T) {
	steps := append(load(t, resgcna.New(), dataset.Sample()), load(t, hgcgan.New(), withMiRNAs(861, 673, 432, 4000))...)
	for i, name := range []string{"ResGCN-A", "HGC-GAN's generator", "HGC-GAN's critic"} {
		ops, updates, lengths := 0, 0, make([]int, len(steps[i]))
		for j, l := range steps[i] {
			ops, lengths[j] = ops+len(slices.Concat(l.chains...)), 1
			for _, earlier := range l.after {
				lengths[j] = max(lengths[j], lengths[earlier]+1)
			}
			if l.kernel == updateKernel {
				updates++
			}
		}
		t.Logf("%s: %d ops, %d launches, and %d in the longest chain", name, ops, len(steps[i]), slices.Max(lengths))
		assert.Less(t, 4*len(steps[i]), ops, name)
		assert.Equal(t, 1, updates, name)
	}
}

func TestLaunchesWaitForWhatTheyOverwrite(t *testing.T) {
	x, y, z := &matrix{rows: 1, cols: 4, address: 16}, &matrix{rows: 1, cols: 4, address: 32}, &matrix{rows: 1, cols: 4, address: 48}
	overX, apart := &matrix{rows: 1, cols: 1, address: 28}, &matrix{rows: 1, cols: 1, address: 64}
	var launches []*launch
	for _, o := range [][2]*matrix{{y, x}, {z, x}, {overX, apart}, {y, overX}} {
		launches = append(launches, &launch{chains: [][]*op{{{out: []view{o[0].view()}, in: []view{o[1].view()}}}}})
	}
	connect(launches)
	for i, want := range [][]int{nil, nil, {1, 0}, {2}} {
		assert.Equal(t, want, launches[i].after, "launch %d", i)
	}
}

// Whichever allocation fails, the error names the cause and closing frees the rest.
func TestRunningOutOfMemoryLeaksNothing(t *testing.T) {
	device := openStandIn(t)
	_, _, updates := conformance.RandomTraining(rand.New(rand.NewPCG(1, 0)), 31)
	for _, bytes := range []string{"0", "100", "9000", "70000"} {
		t.Setenv("STANDIN_BYTES", bytes)
		backend, err := device.NewBackend()
		if err == nil {
			_, err = autograd.Compile(backend, updates...)
			require.NoError(t, backend.Close())
		}
		assert.ErrorContains(t, err, "out of memory on Stand-in", bytes)
	}
}

func TestAMissingDriverIsNamed(t *testing.T) {
	_, err := open(filepath.Join(t.TempDir(), "libcuda.so.1"), 0)
	assert.ErrorContains(t, err, "cuda: found no NVIDIA driver")
	_, err = open("libdl.so.2", 0)
	assert.Regexp(t, "it lacks cu|found no NVIDIA driver", err)
}

func TestTheCommand(t *testing.T) {
	library, command := standIn(t), filepath.Join(t.TempDir(), "lncast")
	said, err := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", command, "../cmd/lncast").CombinedOutput()
	require.NoError(t, err, "%s", said)
	lncast := func(machine, line string) (code int, stdout, stderr string) {
		var out, errs strings.Builder
		cmd := exec.Command(command, strings.Fields(line)...)
		cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), "LD_LIBRARY_PATH="+filepath.Dir(library), machine), &out, &errs
		_ = cmd.Run() // the exit code tells
		return cmd.ProcessState.ExitCode(), out.String(), errs.String()
	}
	for _, c := range []struct{ machine, line, want string }{
		{"STANDIN_VERSION=11080", "predict --device cuda", "driver is too old: it supports CUDA 11.8"},
		{"STANDIN_DEVICES=0", "bench --device cuda", "there is no GPU 0: the driver sees 0"},
		{"STANDIN_DEVICES=2", "evaluate --device cuda:2", "there is no GPU 2: the driver sees 2"},
		{"STANDIN_CAPABILITY=52", "predict --device cuda", "compute capability is 5.2"},
		{"STANDIN_BYTES=100000", "predict --model resgcna --device cuda", "out of memory on Stand-in"},
		{"STANDIN_BYTES=100000", "evaluate --model hgcgan --device cuda", "out of memory on Stand-in"},
		{"STANDIN_BYTES=100000", "sweep --model hgcgan --grid epochs=1,2 --device cuda", "out of memory on Stand-in"},
		{"STANDIN_BYTES=100000", "bench resgcna/epoch --device cuda", "out of memory on Stand-in"},
	} {
		code, stdout, stderr := lncast(c.machine, c.line)
		assert.Equal(t, 1, code, c.line)
		assert.Empty(t, stdout, c.line)
		assert.Contains(t, stderr, c.want, c.line)
	}
	for line, want := range map[string]string{
		"predict --model hgcgan --set epochs=1 --set hidden=16 --set width=4 --set layers=1 --device cuda:1": "score",
		"predict --model degree --device CUDA":                                  "score",
		"bench hgcgan/spmm/20,8,30 resgcna/epoch/9,7,20 --time 0 --device cuda": "resgcna/epoch",
	} {
		code, stdout, stderr := lncast("STANDIN_DEVICES=2", line)
		assert.Zero(t, code, stderr)
		assert.Contains(t, strings.ToLower(stdout), want)
	}
}
