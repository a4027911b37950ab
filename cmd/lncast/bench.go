package main

import (
	"errors"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/lncast/lncast/bench"
	"github.com/lncast/lncast/kernels"
	"github.com/lncast/lncast/models"
)

func newBenchCommand() *cobra.Command {
	var (
		format   outputFormat
		flags    runFlags
		duration time.Duration
	)
	cmd := &cobra.Command{
		Use:   "bench [PREFIX | NAME/SHAPE]...",
		Short: "Time kernels and jobs on this machine",
		Long: `Time kernels and jobs on this machine, on generated data. Arguments select by the start of a name,
or give a whole name a shape of your own. Each time is a mean, in milliseconds.
With --device cuda, only the cases that use the GPU are timed: those of the two networks.`,
		Example: `  lncast bench
  lncast bench resgcna trees/fit
  LNCAST_ISA=avx2 lncast bench gemm/100,200,300 resgcna/epoch/861,432,4517`,
		RunE: func(cmd *cobra.Command, prefixes []string) error {
			cases, err := bench.Select(prefixes...)
			if err != nil {
				return usageError{err}
			}
			set, err := kernels.Default()
			if err != nil {
				return err
			}
			var rows [][]any
			about := map[string]any{"isa": set.String(), "device": "cpu"}
			if gpu := flags.device.gpu; gpu != nil {
				about["device"] = gpu.Name()
				cases = slices.DeleteFunc(cases, func(c bench.Case) bool { return !c.UsesBackend() })
				if len(cases) == 0 {
					return usageErrorf("only the cases of resgcna and hgcgan run on a GPU")
				}
			}
			err = flags.compute(cmd, 0, func(run models.Run) error {
				about["threads"] = run.Pool.Threads()
				for i, c := range cases {
					run.Report("timing", i, len(cases))
					work, err := c.Prepare(cmd.Context(), models.Run{Pool: run.Pool, Backend: run.Backend})
					if err != nil {
						return err
					}
					seconds, err := work.Time(cmd.Context(), duration)
					if err := errors.Join(err, work.Close()); err != nil {
						return err
					}
					rows = append(rows, []any{c.Name, 1e3 * seconds, billions(work.FLOPs, seconds), billions(work.Bytes, seconds)})
				}
				return nil
			})
			if err != nil {
				return err
			}
			note(cmd, "instruction set %v, threads %v, device %v", set, about["threads"], about["device"])
			return format.write(cmd.OutOrStdout(), table{"results", []string{"name", "ms", "gflop_per_s", "gb_per_s"}, slices.Values(rows), about})
		},
	}
	format.register(cmd)
	flags.device.register(cmd)
	cmd.Flags().IntVar(&flags.threads, "threads", 0, "use at most `N` threads (default all cores)")
	cmd.Flags().DurationVar(&duration, "time", time.Second, "repeat each case for at least this long")
	return cmd
}

// billions returns an amount per second, or nil if there is none.
func billions(amount, seconds float64) any {
	if amount == 0 {
		return nil
	}
	return amount / seconds / 1e9
}
