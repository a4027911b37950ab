package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"runtime"
	"runtime/pprof"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/lncast/lncast/autograd"
	"github.com/lncast/lncast/internal/atomicfile"
)

// traceLimit keeps a trace to some 30 MB.
const traceLimit = 200_000

// profileFlags say how to watch a command.
type profileFlags struct {
	table              bool
	trace, cpu, memory string

	profiler *autograd.Profiler // while the command runs, if its ops are watched
	checked  bool               // the files are safe to write
}

// register adds the flags to cmd, which must have its RunE. They watch all of that, reading and output included.
func (f *profileFlags) register(cmd *cobra.Command, device *deviceFlag) {
	flags := cmd.Flags()
	flags.BoolVar(&f.table, "profile", false, "print the time, FLOPs and bytes of each op of the networks, to standard error")
	flags.Var(onlyOnce{&f.trace}, "trace", "write a timeline of the ops, for Perfetto, to `FILE`")
	flags.Var(onlyOnce{&f.cpu}, "cpuprofile", "write a pprof CPU profile, labelled by op, to `FILE`")
	flags.Var(onlyOnce{&f.memory}, "memprofile", "write a pprof profile of allocations to `FILE`")
	work := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if device.cuda && (f.table || f.trace != "") {
			return usageErrorf("--profile and --trace time ops on the CPU, not with --device %v; for a GPU, use NVIDIA's Nsight Systems", device)
		}
		if device.cuda && (f.cpu != "" || f.memory != "") {
			note(cmd, "with --device %v, pprof sees only the host's part of the work", device)
		}
		return f.watch(cmd, func() error { return work(cmd, args) })
	}
}

// check must pass before anything is written. others are the files that the command reads or writes.
func (f *profileFlags) check(cmd *cobra.Command, others []string) error {
	paths := []string{f.trace, f.cpu, f.memory}
	for _, path := range paths {
		if path == "-" {
			return usageErrorf("a trace or a profile needs the name of a file, not -")
		}
		if path != "" && slices.ContainsFunc(others, func(other string) bool { return other != "" && samePlace(path, other) }) {
			return usageErrorf("%s would overwrite a file that this command reads or writes; choose another name", path)
		}
	}
	err := checkOutputs(cmd, nil, paths...)
	f.checked = err == nil
	return err
}

// watch reports on work even if that fails midway or is interrupted.
func (f *profileFlags) watch(cmd *cobra.Command, work func() error) error {
	if f.table || f.trace != "" || f.cpu != "" {
		f.profiler = &autograd.Profiler{Labels: f.cpu != ""}
	}
	if f.trace != "" {
		f.profiler.TraceLimit = traceLimit
	}
	var samples bytes.Buffer
	if f.cpu != "" {
		if err := pprof.StartCPUProfile(&samples); err != nil {
			return err
		}
	}
	err := work()
	if f.cpu != "" {
		pprof.StopCPUProfile()
	}
	if !f.checked {
		return err
	}
	save := func(path string, write func(io.Writer) error) error {
		if path == "" {
			return nil
		}
		return atomicfile.Write(path, write)
	}
	if unsaved := errors.Join(
		save(f.memory, func(w io.Writer) error {
			runtime.GC() // the profile is as of the last collection
			return pprof.Lookup("allocs").WriteTo(w, 0)
		}),
		save(f.cpu, func(w io.Writer) error {
			_, err := samples.WriteTo(w)
			return err
		}),
		save(f.trace, f.profiler.WriteTrace),
		f.report(cmd),
	); unsaved != nil {
		return errors.Join(err, unsaved)
	}
	return err
}

func (f *profileFlags) report(cmd *cobra.Command) error {
	if !f.table && f.trace == "" {
		return nil
	}
	ops := f.profiler.Ops()
	if len(ops) == 0 {
		note(cmd, "no network ran, so there are no ops to show; --cpuprofile sees all the work")
		return nil
	}
	if kept, dropped := f.profiler.Traced(); f.trace != "" && dropped > 0 {
		note(cmd, "%s has the first %d of %d spans", f.trace, kept, kept+dropped)
	}
	if !f.table {
		return nil
	}
	format := formatTable
	return format.write(cmd.ErrOrStderr(), opTable(ops))
}

func opTable(ops []autograd.OpProfile) table {
	all := autograd.OpProfile{OpKey: autograd.OpKey{Name: "all"}}
	for _, op := range ops {
		all.Calls, all.Time, all.FLOPs, all.Bytes = all.Calls+op.Calls, all.Time+op.Time, all.FLOPs+op.FLOPs, all.Bytes+op.Bytes
	}
	figure := func(x float64, decimals int) numeral { return numeral(fmt.Sprintf("%.*f", decimals, x)) }
	var rows [][]any
	for _, op := range append(ops, all) {
		seconds := max(op.Time, time.Nanosecond).Seconds() // a coarse clock can miss a short op
		rows = append(rows, []any{op.Name, op.Shape, op.Calls, figure(1e3*seconds, 3), figure(100*seconds/all.Time.Seconds(), 1),
			figure(op.FLOPs/1e6, 1), figure(op.Bytes/1e6, 1), figure(op.FLOPs/seconds/1e9, 1), figure(op.Bytes/seconds/1e9, 1), op.Fused, op.Feeds})
	}
	columns := []string{"op", "shape", "calls", "ms", "percent", "mflop", "mb", "gflop_per_s", "gb_per_s", "fused", "feeds"}
	return table{columns: columns, rows: slices.Values(rows)}
}
