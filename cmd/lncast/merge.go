package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lncast/lncast/models/study"
	"github.com/lncast/lncast/models/tasks"
)

type mergeCommand struct{ documentFlags }

func newMergeCommand() *cobra.Command {
	var m mergeCommand
	cmd := &cobra.Command{
		Use:   "merge LOG...",
		Short: "Join the results of --shard runs",
		Long: `Join the logs of all the shards of one evaluate, sweep or reproduce, in any order, and give what one machine would have.
It needs no data and trains nothing. Given the one log of a whole run, it shows that run's results again.`,
		Example: `  lncast evaluate --data rflda --repeats 20 --shard 1/2 --log 1.jsonl
  lncast evaluate --data rflda --repeats 20 --shard 2/2 --log 2.jsonl
  lncast merge 1.jsonl 2.jsonl --report results.html`,
		Args: cobra.MinimumNArgs(1),
		RunE: m.run,
	}
	cmd.Flags().SortFlags = false
	m.register(cmd)
	return cmd
}

func (m *mergeCommand) run(cmd *cobra.Command, paths []string) (err error) {
	logs := make([]*tasks.Log, len(paths))
	for i, path := range paths {
		if logs[i], err = tasks.ReadLog(path); err != nil {
			return err
		}
	}
	records, err := tasks.Merge(logs...)
	if err != nil {
		return err
	}
	slices.SortFunc(logs, func(a, b *tasks.Log) int { return a.Shard.Index - b.Shard.Index })
	var spec study.Spec
	var from origin
	var machines, inputs []string
	for _, log := range slices.Backward(logs) { // so that the first shard's origin stands
		from = origin{}
		if err := cmp.Or(json.Unmarshal(log.Run, &spec), json.Unmarshal(log.About, &from)); err != nil {
			return fmt.Errorf("%s: its first line is damaged: %w", log.Name, err)
		}
		machines = append(machines, from.Machine)
	}
	if machines = slices.Compact(slices.Sorted(slices.Values(machines))); len(machines) > 1 {
		from.Machine = strings.Join(machines, " and ")
		note(cmd, "the shards ran on %s, which round differently, so the figures may differ a little from one machine's", from.Machine)
	}
	for _, file := range from.Files {
		inputs = append(inputs, file.Path)
	}
	s, err := study.New(spec)
	if err != nil {
		return fmt.Errorf("%s: %w", logs[0].Name, err)
	}
	if err := cmp.Or(m.checkTable(s), checkOutputs(cmd, append(inputs, paths...), m.report)); err != nil {
		return err
	}
	return m.present(cmd, s, records, spec, from)
}
