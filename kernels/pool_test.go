package kernels

import (
	"context"
	"errors"
	"runtime"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func onEachPool(t *testing.T, test func(pool *Pool)) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(5))
	test(nil)
	for threads, want := range map[int]int{1: 1, 2: 2, 5: 5, 99: 5} {
		pool := NewPool(threads)
		assert.Equal(t, want, pool.Threads())
		test(pool)
		pool.Close()
	}
}

func runEveryTaskOnce(t *testing.T, pool *Pool, tasks int) {
	counts, busy := make([]int, tasks), make([]atomic.Bool, pool.Threads())
	pool.Run(tasks, func(worker, task int) {
		assert.False(t, busy[worker].Swap(true), "two threads share a worker number")
		counts[task]++
		runtime.Gosched()
		busy[worker].Store(false)
	})
	for _, count := range counts {
		assert.Equal(t, 1, count)
	}
}

func TestRunDoesEveryTaskOnce(t *testing.T) {
	onEachPool(t, func(pool *Pool) {
		for tasks := range 60 {
			runEveryTaskOnce(t, pool, tasks)
		}
	})
}

func TestRunInsideEach(t *testing.T) {
	onEachPool(t, func(pool *Pool) {
		var done atomic.Int32
		require.NoError(t, pool.Each(t.Context(), 7, func(_ context.Context, task int) error {
			for range 5 * task {
				runEveryTaskOnce(t, pool, 9)
			}
			done.Add(1)
			return nil
		}))
		assert.EqualValues(t, 7, done.Load())
		if pool != nil {
			assert.Equal(t, pool.Threads(), pool.available())
		}
	})
}

func TestRunUsesItsWorkers(t *testing.T) {
	onEachPool(t, func(pool *Pool) {
		var arrived atomic.Int32
		pool.Run(pool.Threads(), func(_, _ int) {
			for arrived.Add(1); int(arrived.Load()) < pool.Threads(); { // ends only if all run at once
				runtime.Gosched()
			}
		})
	})
}

func TestEachStopsAtTheFirstError(t *testing.T) {
	onEachPool(t, func(pool *Pool) {
		failure := errors.New("failure")
		assert.Equal(t, failure, pool.Each(t.Context(), 1000, func(ctx context.Context, task int) error {
			assert.Less(t, task, pool.Threads())
			if task == 0 {
				return failure
			}
			<-ctx.Done()
			return ctx.Err()
		}))
	})
}

func TestDefaultFollowsTheEnvironment(t *testing.T) {
	for _, set := range Available() {
		t.Setenv("LNCAST_ISA", set.String())
		chosen, err := Default()
		require.NoError(t, err)
		assert.Equal(t, set.String(), chosen.String())
	}
	t.Setenv("LNCAST_ISA", "mmx")
	_, err := Default()
	assert.ErrorContains(t, err, `LNCAST_ISA is "mmx"`)
}
