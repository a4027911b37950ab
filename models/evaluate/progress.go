package evaluate

import (
	"sync"

	"github.com/lncast/lncast/models"
)

// taskUnits is what one model on one fold counts for in the reported progress.
const taskUnits = 1000

// tally joins the progress of tasks that run side by side into one stage.
type tally struct {
	run   models.Run
	mutex sync.Mutex
	done  []int
	sum   int
}

func newTally(run models.Run, tasks int) *tally {
	return &tally{run: run, done: make([]int, tasks)}
}

// listener follows a task by the stage that has the most units, which is as a rule its epochs.
func (t *tally) listener(task int) func(stage string, done, total int) {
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
			t.set(task, (taskUnits-1)*done/total)
		}
	}
}

func (t *tally) set(task, units int) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if gain := units - t.done[task]; gain > 0 {
		t.done[task], t.sum = units, t.sum+gain
		t.run.Report("cross-validating", t.sum, taskUnits*len(t.done))
	}
}
