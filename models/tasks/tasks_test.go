package tasks

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lncast/lncast/models"
)

// thirds has five batches of two tasks, and lists those that it does. It fails at the task named failing.
func thirds(done *[]string, failing string) (batches []Batch) {
	for i := range 5 {
		keys := []string{fmt.Sprint(i, "a"), fmt.Sprint(i, "b")}
		batches = append(batches, Batch{keys, func(context.Context, models.Run) (Worker, error) {
			return func(_ context.Context, task int) (any, error) {
				if keys[task] == failing {
					return nil, errors.New("killed")
				}
				*done = append(*done, keys[task])
				return float64(2*i+task) / 3, nil
			}, nil
		}})
	}
	return batches
}

func logged(t *testing.T, path, run string, shard Shard, batches []Batch) (Records, error) {
	batches = shard.Of(batches)
	log, err := OpenLog(path, Header{Shard: shard, Tasks: Count(batches), Run: json.RawMessage(run)})
	if err != nil {
		return nil, err
	}
	defer func() { require.NoError(t, log.Close()) }()
	return Run(t.Context(), models.Run{}, batches, log)
}

func TestALogResumesWhereverItWasCut(t *testing.T) {
	path, done := filepath.Join(t.TempDir(), "log"), []string(nil)
	_, err := logged(t, path, `{}`, Whole(), thirds(&done, "1b"))
	require.EqualError(t, err, "killed")
	want, err := logged(t, path, `{}`, Whole(), thirds(&done, ""))
	require.NoError(t, err)
	assert.Equal(t, []string{"0a", "0b", "1a", "1b", "2a", "2b", "3a", "3b", "4a", "4b"}, done, "each task is done once")

	whole, err := os.ReadFile(path)
	require.NoError(t, err)
	for length := len(whole) - 45; length <= len(whole); length++ {
		require.NoError(t, os.WriteFile(path, whole[:length], 0o600))
		got, err := logged(t, path, `{}`, Whole(), thirds(&done, ""))
		require.NoError(t, err)
		assert.Equal(t, want, got)
		again, err := os.ReadFile(path)
		require.NoError(t, err)
		assert.Equal(t, string(whole), string(again))
	}
}

func TestAnotherFileIsRefusedAndKept(t *testing.T) {
	const header = `{"lncast_log":1,"shard":"1/1","tasks":10,"run":{"seed":1}}` + "\n"
	for content, want := range map[string]string{
		"my notes":      "is not a log",
		"my\nnotes\n":   "is not a log",
		header + "?\n{": "line 2 is not a result",
		header + header: "line 2 is not a result",
		header + `{"task":"0a","record":1}` + "\n" + `{"task":"0a","record":2}` + "\n": "another result",
		`{"lncast_log":1,"shard":"1/1","run":{"seed":2,"grid":1}}` + "\n{":             "they differ in grid, seed",
		`{"lncast_log":1,"shard":"1/2","run":{"seed":1}}` + "\n":                       "shard 1/2, not of 1/1",
	} {
		path := filepath.Join(t.TempDir(), "log")
		require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
		_, err := logged(t, path, `{"seed":1}`, Whole(), nil)
		assert.ErrorContains(t, err, want)
		kept, err := os.ReadFile(path)
		require.NoError(t, err)
		assert.Equal(t, content, string(kept))
	}
}

func TestMerge(t *testing.T) {
	shard := func(index, count int, run, failing string) *Log {
		path := filepath.Join(t.TempDir(), "log")
		_, err := logged(t, path, run, Shard{index, count}, thirds(new([]string), failing))
		require.Equal(t, failing != "", err != nil)
		log, err := ReadLog(path)
		require.NoError(t, err)
		return log
	}
	want, err := Run(t.Context(), models.Run{}, thirds(new([]string), ""), nil)
	require.NoError(t, err)
	for _, count := range []int{1, 2, 7} {
		var logs []*Log
		for index := count; index > 0; index-- {
			logs = append(logs, shard(index, count, `{}`, ""))
		}
		got, err := Merge(logs...)
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}

	first := shard(1, 2, `{}`, "")
	for want, logs := range map[string][]*Log{
		"shard 2/2 is missing":  {first},
		"shard 1/2 is repeated": {first, shard(2, 2, `{}`, ""), first},
		"they differ in seed":   {first, shard(2, 2, `{"seed":2}`, "")},
		"does not go with":      {first, shard(2, 3, `{}`, "")},
		"has 3 results, not 4":  {first, shard(2, 2, `{}`, "3b")},
	} {
		_, err := Merge(logs...)
		assert.ErrorContains(t, err, want)
	}
}
