package tasks

import (
	"sync"

	"github.com/lncast/lncast/models"
)

// batchUnits is what one batch counts for in the reported progress.
const batchUnits = 1000

// tally joins the progress of batches that run side by side into one stage.
type tally struct {
	run   models.Run
	mutex sync.Mutex
	done  []int
	sum   int
}

func newTally(run models.Run, batches int) *tally {
	return &tally{run: run, done: make([]int, batches)}
}

// listener follows a batch by the stage that has the most units, which is as a rule its epochs.
func (t *tally) listener(batch int) func(stage string, done, total int) {
	if t.run.Progress == nil {
		return nil
	}
	longest := 1
	return func(_ string, done, total int) {
		t.mutex.Lock()
		longest = max(longest, total)
		follow := total == longest && total > 1
		t.mutex.Unlock()
		if follow {
			t.set(batch, (batchUnits-1)*done/total)
		}
	}
}

func (t *tally) set(batch, units int) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if gain := units - t.done[batch]; gain > 0 {
		t.done[batch], t.sum = units, t.sum+gain
		t.run.Report("evaluating", t.sum, batchUnits*len(t.done))
	}
}
