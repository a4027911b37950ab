package main

import (
	"errors"
	"io"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/lncast/lncast/bench"
	"github.com/lncast/lncast/internal/atomicfile"
	"github.com/lncast/lncast/kernels"
	"github.com/lncast/lncast/models"
)

type benchCommand struct {
	runFlags
	format   benchFormat
	duration time.Duration
	count    int
	plot     string
}

func newBenchCommand() *cobra.Command {
	b := benchCommand{format: benchFormat{formatTable}}
	cmd := &cobra.Command{
		Use:   "bench [PREFIX | NAME/SHAPE]...",
		Short: "Time kernels and jobs against this machine's limits",
		Long: `Measure this machine's FMA peak and bandwidths, and then time kernels and jobs against them, on generated data.
Arguments select by the start of a name, or give a whole name a shape of your own. Each time is a mean, in milliseconds.
With --device cuda, only the cases that use the GPU are timed: those of the two networks.`,
		Example: `  lncast bench --plot roofline.svg
  lncast bench resgcna trees/fit --format go --count 6
  LNCAST_ISA=avx2 lncast bench gemm/100,200,300 resgcna/epoch/861,432,4517`,
		RunE: b.run,
	}
	flags := cmd.Flags()
	flags.Var(&b.format, "format", "output as table, tsv, csv, json, or go for benchstat")
	flags.IntVar(&b.threads, "threads", 0, "use at most `N` threads (default all cores)")
	flags.DurationVar(&b.duration, "time", time.Second, "repeat each case for at least this long")
	flags.IntVar(&b.count, "count", 1, "time each case `N` times")
	flags.Var(onlyOnce{&b.plot}, "plot", "draw the roofline in `FILE`: .svg, .png or .pdf")
	b.device.register(cmd)
	b.profile.register(cmd, &b.device)
	return cmd
}

func (b *benchCommand) run(cmd *cobra.Command, prefixes []string) error {
	cases, err := bench.Select(prefixes...)
	if err != nil {
		return usageError{err}
	}
	if err := b.check(cmd); err != nil {
		return err
	}
	set, err := kernels.Default()
	if err != nil {
		return err
	}
	report := benchReport{isa: set.String(), device: "cpu"}
	if gpu := b.device.gpu; gpu != nil {
		report.device = gpu.Name()
		if cases = slices.DeleteFunc(cases, func(c bench.Case) bool { return !c.UsesBackend() }); len(cases) == 0 {
			return usageErrorf("only the cases of resgcna and hgcgan run on a GPU")
		}
	}
	err = b.compute(cmd, 0, []string{b.plot}, func(run models.Run) (err error) {
		if report.threads = run.Pool.Threads(); !b.device.cuda {
			if report.rooflines, err = bench.Probe(cmd.Context(), run.Pool); err != nil {
				return err
			}
		}
		for i, c := range cases {
			run.Report("timing", i, len(cases))
			work, err := c.Prepare(cmd.Context(), models.Run{Pool: run.Pool, Backend: run.Backend, Profiler: run.Profiler})
			if err != nil {
				return err
			}
			for n := 0; n < b.count && err == nil; n++ {
				var timing bench.Timing
				timing, err = work.Time(cmd.Context(), b.duration)
				report.add(c.Name, work, timing)
			}
			if err := errors.Join(err, work.Close()); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	report.noteOnMachine(cmd)
	if err := b.format.write(cmd.OutOrStdout(), report); err != nil || b.plot == "" {
		return err
	}
	return atomicfile.Write(b.plot, func(w io.Writer) error { return drawRoofline(w, imageFormat(b.plot), report) })
}

func (b *benchCommand) check(cmd *cobra.Command) error {
	switch {
	case b.count < 1:
		return usageErrorf("--count must be 1 or more, not %d", b.count)
	case b.plot == "":
		return nil
	case b.device.cuda:
		return usageErrorf("--plot draws the CPU's roofline; leave it out with --device %v", &b.device)
	case !slices.Contains([]string{"svg", "png", "pdf"}, imageFormat(b.plot)):
		return usageErrorf("--plot %s: the name must end in .svg, .png or .pdf", b.plot)
	}
	return checkOutput(cmd, b.plot, nil)
}
