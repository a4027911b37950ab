// Command lncast ranks unknown lncRNA-disease associations.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"
)

const (
	exitSuccess = 0
	exitFailure = 1
	exitUsage   = 2
)

// interruptGrace is how long Ctrl-C waits for work that no context can stop, such as a read from a terminal.
const interruptGrace = 2 * time.Second

func main() {
	signal.Ignore(syscall.SIGPIPE) // a closed pipe then shows as an error from Write
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, func() {
		stop() // a second Ctrl-C kills at once
		time.Sleep(interruptGrace)
		os.Exit(exitFailure)
	})
	os.Exit(execute(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "lncast",
		Short:         "Rank unknown lncRNA-disease associations",
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	if build, ok := debug.ReadBuildInfo(); ok {
		root.Version = build.Main.Version
	}
	root.AddCommand(newPredictCommand(), newTrainCommand(), newEvaluateCommand(), newSweepCommand(), newReproduceCommand(),
		newMergeCommand(), newExplainCommand(), newInspectCommand(), newDataCommand(), newBenchCommand())
	return root
}

// execute runs one command line and returns its exit code.
func execute(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := newRootCommand()
	root.SetArgs(append([]string{}, args...)) // given nil, cobra would read os.Args
	root.SetIn(stdin)
	root.SetOut(interruptible{ctx, stdout})
	root.SetErr(stderr)
	started := false
	watchStart(root, &started)

	cmd, err := root.ExecuteContextC(ctx)
	switch {
	case err == nil || errors.Is(err, syscall.EPIPE):
		return exitSuccess
	case ctx.Err() != nil:
		note(cmd, "interrupted")
		return exitFailure
	case !started:
		note(cmd, "%s (see %s --help)", strings.Join(strings.Fields(err.Error()), " "), cmd.CommandPath())
		return exitUsage
	}
	note(cmd, "%s", strings.ReplaceAll(err.Error(), "\n", "; "))
	if errors.As(err, new(usageError)) {
		return exitUsage
	}
	return exitFailure
}

// interruptible lets Ctrl-C end a long listing.
type interruptible struct {
	ctx context.Context
	out io.Writer
}

func (w interruptible) Write(p []byte) (int, error) {
	if err := w.ctx.Err(); err != nil {
		return 0, err
	}
	return w.out.Write(p)
}

// watchStart sets *started when a command begins its work. Any error before that is about the command line.
func watchStart(cmd *cobra.Command, started *bool) {
	if work := cmd.RunE; work != nil {
		cmd.RunE = func(cmd *cobra.Command, args []string) error {
			*started = true
			return work(cmd, args)
		}
	}
	for _, sub := range cmd.Commands() {
		watchStart(sub, started)
	}
}

type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

// usageErrorf returns an error that blames the command line, and so ends the program with exitUsage.
func usageErrorf(format string, args ...any) error {
	return usageError{fmt.Errorf(format, args...)}
}

// note writes one line to standard error.
func note(cmd *cobra.Command, format string, args ...any) {
	cmd.PrintErrln("lncast:", printable(fmt.Sprintf(format, args...)))
}
