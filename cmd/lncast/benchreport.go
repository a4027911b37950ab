package main

import (
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lncast/lncast/bench"
)

// benchReport is all that bench has measured.
type benchReport struct {
	isa, device string
	threads     int
	rooflines   []bench.Roofline // none for a GPU
	results     []benchResult
}

type benchResult struct {
	bench.Timing
	name         string
	threads      int
	flops, bytes float64
	// least is the time at the limit that bound names, or 0 if there is none.
	least float64
	bound string
}

func (r *benchReport) add(name string, work bench.Work, timing bench.Timing) {
	result := benchResult{Timing: timing, name: name, threads: work.Threads, flops: work.FLOPs, bytes: work.Bytes}
	for _, roofline := range r.rooflines {
		if roofline.Threads == work.Threads {
			result.least, result.bound = roofline.Limit(work)
		}
	}
	r.results = append(r.results, result)
}

// per returns an amount for each second of a run, or nil if there is none.
func (r benchResult) per(amount float64) any {
	if amount == 0 {
		return nil
	}
	return amount / r.Seconds
}

func (r benchReport) noteOnMachine(cmd *cobra.Command) {
	note(cmd, "instruction set %v, threads %v, device %v", r.isa, r.threads, r.device)
	for _, roofline := range r.rooflines {
		var levels []string
		for _, level := range roofline.Levels {
			levels = append(levels, fmt.Sprintf("%s %.0f", level.Name, level.Bandwidth/1e9))
		}
		note(cmd, "limits of %s: %.0f GFLOP/s; %s GB/s", counted(roofline.Threads, "thread"), roofline.FLOPs/1e9, strings.Join(levels, ", "))
	}
}

func (r benchReport) table() table {
	var rows [][]any
	for _, c := range r.results {
		var bound any
		if c.bound != "" {
			bound = c.bound
		}
		rows = append(rows, []any{c.name, 1e3 * c.Seconds, c.per(c.flops / 1e9), c.per(c.bytes / 1e9), c.per(c.least), bound, c.threads, r.isa})
	}
	about := map[string]any{"isa": r.isa, "device": r.device, "threads": r.threads, "cpu": bench.Processor(), "limits": r.rooflines}
	return table{"results", []string{"name", "ms", "gflop_per_s", "gb_per_s", "share", "limit", "threads", "isa"}, slices.Values(rows), about}
}

// goFormat names the cases as go test -bench does, so that benchstat can set the two side by side.
func (r benchReport) goFormat() []byte {
	text := fmt.Appendf(nil, "goos: %s\ngoarch: %s\npkg: github.com/lncast/lncast/bench\ncpu: %s\n", runtime.GOOS, runtime.GOARCH, bench.Processor())
	text = fmt.Appendf(text, "isa: %s\ndevice: %s\n", r.isa, r.device)
	for _, c := range r.results {
		if text = append(text, "Benchmark/"+c.name...); r.threads > 1 {
			text = fmt.Appendf(text, "-%d", r.threads)
		}
		text = fmt.Appendf(text, "\t%d\t%.1f ns/op", c.Runs, 1e9*c.Seconds)
		for _, rate := range []struct {
			amount float64
			unit   string
		}{{c.flops / 1e9, "GFLOP/s"}, {c.bytes / 1e9, "GB/s"}, {100 * c.least, "%limit"}} {
			if rate.amount > 0 {
				text = fmt.Appendf(text, "\t%.5g %s", rate.amount/c.Seconds, rate.unit)
			}
		}
		text = append(text, '\n')
	}
	return text
}

// benchFormat is --format with one more choice.
type benchFormat struct{ outputFormat }

const formatGo outputFormat = "go"

func (f *benchFormat) Set(text string) error {
	if strings.EqualFold(text, string(formatGo)) {
		f.outputFormat = formatGo
	} else if f.outputFormat.Set(text) != nil {
		return errors.New("want table, tsv, csv, json or go")
	}
	return nil
}

func (f *benchFormat) write(w io.Writer, report benchReport) error {
	if f.outputFormat != formatGo {
		return f.outputFormat.write(w, report.table())
	}
	_, err := w.Write(report.goFormat())
	return err
}
