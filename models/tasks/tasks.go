// Package tasks runs lists of independent tasks that leave one record each: side by side, in shards on several
// machines, or with a log from which a killed run resumes.
//
// A record must depend on its task's key alone. Every record passes through JSON, logged or not, so each of these
// ways gives the same records, bit for bit.
package tasks

import (
	"context"
	"encoding/json"
	"fmt"
	"sync"

	"github.com/lncast/lncast/models"
)

// Batch is one task, or several that share some work and so run in a row on one machine.
type Batch struct {
	// Keys name the tasks. No two in a run are alike.
	Keys []string
	// Start does the shared work, and returns the means to do each task.
	Start func(ctx context.Context, run models.Run) (Worker, error)
}

// Worker returns the record of a batch's task, given its place among the keys.
type Worker func(ctx context.Context, task int) (record any, err error)

// Count returns the number of tasks.
func Count(batches []Batch) (count int) {
	for _, batch := range batches {
		count += len(batch.Keys)
	}
	return count
}

// Records are the results of tasks, by their keys.
type Records map[string]json.RawMessage

// Decode reads a task's record into a value.
func (r Records) Decode(key string, into any) error {
	if r[key] == nil {
		return fmt.Errorf("there is no result for %q", key)
	}
	if err := json.Unmarshal(r[key], into); err != nil {
		return fmt.Errorf("the result for %q is damaged: %w", key, err)
	}
	return nil
}

// Run does the tasks that the log lacks, adds each record to it at once, and returns all its records.
// The log may be nil.
func Run(ctx context.Context, run models.Run, batches []Batch, log *Log) (Records, error) {
	if log == nil {
		log = &Log{Records: Records{}}
	}
	type job struct {
		Batch
		missing []int
	}
	var jobs []job
	for _, batch := range batches {
		j := job{Batch: batch}
		for task, key := range batch.Keys {
			if log.Records[key] == nil {
				j.missing = append(j.missing, task)
			}
		}
		if j.missing != nil {
			jobs = append(jobs, j)
		}
	}

	var appending sync.Mutex
	progress := newTally(run, len(jobs))
	err := run.Pool.Each(ctx, len(jobs), func(ctx context.Context, i int) error {
		own := run
		own.Progress = progress.listener(i)
		work, err := jobs[i].Start(ctx, own)
		if err != nil {
			return err
		}
		for _, task := range jobs[i].missing {
			record, err := work(ctx, task)
			if err != nil {
				return err
			}
			appending.Lock()
			err = log.append(jobs[i].Keys[task], record)
			appending.Unlock()
			if err != nil {
				return err
			}
		}
		progress.set(i, batchUnits)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return log.Records, nil
}
