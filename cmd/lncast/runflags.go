package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/lncast/lncast/kernels"
	"github.com/lncast/lncast/models"
	"github.com/lncast/lncast/models/catalog"
)

// runFlags are the flags of every command that trains.
type runFlags struct {
	names, settings []string
	seed            uint64
	threads         int
	device          deviceFlag
	profile         profileFlags
}

// register adds the flags to cmd, and every model's settings to its help.
func (f *runFlags) register(cmd *cobra.Command, modelHelp string) {
	flags := cmd.Flags()
	flags.StringSliceVar(&f.names, "model", nil, modelHelp)
	flags.StringArrayVar(&f.settings, "set", nil, "change a model's setting, as `KEY=VALUE` (repeatable)")
	flags.Uint64Var(&f.seed, "seed", 1, "`N` decides every random choice")
	flags.IntVar(&f.threads, "threads", 0, "use at most `N` threads, which changes no result (default all cores)")
	f.device.register(cmd)
	f.profile.register(cmd, &f.device)
	cmd.Long += "\n" + settingsHelp()
}

func settingsHelp() string {
	var help strings.Builder
	columns := tabwriter.NewWriter(&help, 0, 0, 2, ' ', 0)
	for _, model := range catalog.All() {
		if len(model.Settings()) > 0 {
			_, _ = fmt.Fprintf(columns, "\nSettings of %s, with their defaults:\n", model.Name())
		}
		for _, s := range model.Settings() {
			_, _ = fmt.Fprintf(columns, "  %s=%s\t%s; %s\n", s.Name, s.Value(), s.Help, s.Allowed)
		}
	}
	_ = columns.Flush() // a strings.Builder does not fail
	return help.String()
}

// models returns the chosen models, or else the one named fallback, with their settings applied.
func (f *runFlags) models(fallback string) ([]models.Model, error) {
	if f.threads < 0 {
		return nil, usageErrorf("--threads must be 0 (for all cores) or more, not %d", f.threads)
	}
	names := f.names
	if len(names) == 0 {
		names = []string{fallback}
	}
	var chosen []models.Model
	for _, name := range names {
		model, err := catalog.New(name)
		if err != nil {
			return nil, usageError{err}
		}
		if !slices.ContainsFunc(chosen, func(other models.Model) bool { return other.Name() == model.Name() }) {
			chosen = append(chosen, model)
		}
	}
	for _, setting := range f.settings {
		key, value, found := strings.Cut(setting, "=")
		if !found {
			return nil, usageErrorf("--set %q: want KEY=VALUE, such as epochs=100", setting)
		}
		if err := models.Configure(strings.TrimSpace(key), value, chosen...); err != nil {
			return nil, usageError{err}
		}
	}
	return chosen, nil
}

// model is models for a command that takes only one.
func (f *runFlags) model(fallback string) (models.Model, error) {
	chosen, err := f.models(fallback)
	if err != nil {
		return nil, err
	}
	if len(chosen) > 1 {
		return nil, usageErrorf("--model names %d models, and only evaluate takes more than one", len(chosen))
	}
	return chosen[0], nil
}

// compute does work with the threads and a progress bar, which is gone before anything else is printed.
// files are all that the command reads or writes, which no profile may replace.
func (f *runFlags) compute(cmd *cobra.Command, seed uint64, files []string, work func(run models.Run) error) error {
	if err := f.profile.check(cmd, files); err != nil {
		return err
	}
	run := models.Run{Seed: seed, Pool: kernels.NewPool(f.threads), Profiler: f.profile.profiler}
	defer run.Pool.Close()
	if gpu := f.device.gpu; gpu != nil {
		run.Backend = gpu.NewBackend
	}
	if bar := newProgress(cmd.ErrOrStderr()); bar != nil {
		run.Progress = bar.report
		defer bar.erase()
	}
	return cmp.Or(work(run), cmd.Context().Err())
}

func modelNames() string { return strings.Join(catalog.Names(), ", ") }
