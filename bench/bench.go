// Package bench is the one table of timed work, behind both "go test -bench" and "lncast bench".
package bench

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/lncast/lncast/autograd"
	"github.com/lncast/lncast/kernels"
	"github.com/lncast/lncast/models"
)

// Case is a piece of work with a name, such as "resgcna/epoch" or "gemm/403,128,128".
type Case struct {
	Name string

	kind  kind
	shape []int
}

// Work is a prepared case.
type Work struct {
	// Run does the work once, or queues it on a device.
	Run func() error
	// Cost is that of one run, with 0 for a figure that does not describe it.
	autograd.Cost
	// Threads is how many it may use.
	Threads int

	backend autograd.Backend // nil if the work holds none
	folder  string           // its temporary files, if any
}

// Close frees what the work holds.
func (w Work) Close() error {
	if w.backend == nil {
		return os.RemoveAll(w.folder)
	}
	return w.backend.Close()
}

// kind is work that can be done at any shape.
type kind struct {
	name string
	// axes names the numbers of a shape.
	axes string
	// shapes are those timed by default. The case of the only one goes by the kind's name alone.
	shapes  [][]int
	prepare func(m machine, shape []int) (Work, error)
}

type machine struct {
	ctx  context.Context
	pool *kernels.Pool
	run  models.Run
	*kernels.Set
}

func (k kind) at(shape []int) Case {
	numbers := strings.Trim(strings.ReplaceAll(fmt.Sprint(shape), " ", ","), "[]")
	return Case{k.name + "/" + numbers, k, shape}
}

// Select returns the cases whose names start with any of the prefixes, or all if there are none.
// A whole name followed by a shape, such as "gemm/5,6,7", selects that shape.
func Select(prefixes ...string) ([]Case, error) {
	kinds := slices.Concat(kernelKinds(), treeKinds(), modelKinds(), featureKinds())
	var all []Case
	for _, k := range kinds {
		for _, shape := range k.shapes {
			if all = append(all, k.at(shape)); len(k.shapes) == 1 {
				all[len(all)-1].Name = k.name
			}
		}
	}
	if len(prefixes) == 0 {
		return all, nil
	}
	var chosen []Case
	for _, prefix := range prefixes {
		matches := slices.DeleteFunc(slices.Clone(all), func(c Case) bool { return !strings.HasPrefix(c.Name, prefix) })
		if i := slices.IndexFunc(kinds, func(k kind) bool { return strings.HasPrefix(prefix, k.name+"/") }); i >= 0 {
			shape, err := kinds[i].parse(strings.TrimPrefix(prefix, kinds[i].name+"/"))
			if err == nil {
				matches = []Case{kinds[i].at(shape)}
			} else if len(matches) == 0 {
				return nil, err
			}
		}
		if len(matches) == 0 {
			return nil, fmt.Errorf("no benchmark starts with %q", prefix)
		}
		chosen = append(chosen, matches...)
	}
	return chosen, nil
}

// maxCells bounds the product of any two numbers of a shape that size a matrix.
const maxCells = 1 << 28

func (k kind) parse(text string) (shape []int, err error) {
	for field := range strings.SplitSeq(text, ",") {
		if n, err := strconv.Atoi(field); err == nil && n > 0 && n <= maxCells {
			shape = append(shape, n)
		}
	}
	axes := strings.Split(k.axes, ",")
	if len(shape) != len(axes) || len(shape) != strings.Count(text, ",")+1 {
		return nil, fmt.Errorf("%s takes a shape of %s, in whole numbers above 0, not %q", k.name, k.axes, text)
	}
	for i := range shape {
		for j := range i {
			if !strings.HasSuffix(axes[i], "LINKS") && shape[i]*shape[j] > maxCells {
				return nil, fmt.Errorf("%s/%s: %s x %s is above the limit of %d", k.name, text, axes[j], axes[i], maxCells)
			}
		}
	}
	return shape, nil
}

// UsesBackend reports whether the case runs on the backend that Prepare is given. The others always use the CPU.
func (c Case) UsesBackend() bool {
	return slices.ContainsFunc(modelKinds(), func(k kind) bool { return k.name == c.kind.name })
}

// Prepare makes the case's data. Matrix products, trees and models use the pool; the other kernels use one thread.
func (c Case) Prepare(ctx context.Context, run models.Run) (Work, error) {
	set, err := kernels.Default()
	if err != nil {
		return Work{}, err
	}
	run.Seed = 1
	work, err := c.kind.prepare(machine{ctx, run.Pool, run, set}, c.shape)
	work.Threads = cmp.Or(work.Threads, run.Pool.Threads())
	return work, err
}

// Timing is the mean time of some runs.
type Timing struct {
	Seconds float64
	Runs    int
}

// Time returns the mean time of a run, after one to warm up, over at least the given duration. It waits for the device.
func (w Work) Time(ctx context.Context, atLeast time.Duration) (Timing, error) {
	nothing := autograd.Zeros(1, 1)
	wait := func() error {
		if w.backend == nil {
			return nil
		}
		return failure(w.backend.Read(nothing))
	}
	if err := cmp.Or(w.Run(), wait()); err != nil {
		return Timing{}, err
	}
	start, runs := time.Now(), 0
	for batch := 1; time.Since(start) <= atLeast || runs == 0; batch = 1 + runs/16 { // batches hide the clock's own cost
		for range batch {
			if err := cmp.Or(w.Run(), ctx.Err()); err != nil {
				return Timing{}, err
			}
		}
		if err := wait(); err != nil {
			return Timing{}, err
		}
		runs += batch
	}
	return Timing{time.Since(start).Seconds() / float64(runs), runs}, nil
}
