package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/lncast/lncast/models"
	"github.com/lncast/lncast/models/study"
	"github.com/lncast/lncast/models/tasks"
)

// studyFlags are the flags of the commands that run a list of tasks: evaluate, sweep and reproduce.
type studyFlags struct {
	runFlags
	documentFlags
	shard shardFlag
	log   string
}

// shardFlag is the value of --shard, which is zero if that is not given.
type shardFlag struct{ tasks.Shard }

func (f *shardFlag) Set(text string) error { return f.UnmarshalText([]byte(text)) }
func (f *shardFlag) Type() string          { return "I/N" }

func (f *shardFlag) String() string {
	if f.Count == 0 {
		return ""
	}
	return f.Shard.String()
}

func (f *studyFlags) register(cmd *cobra.Command, modelHelp string) {
	f.documentFlags.register(cmd)
	cmd.Flags().Var(onlyOnce{&f.log}, "log", "append each result to `FILE` as it comes, and resume from what is there")
	cmd.Flags().Var(&f.shard, "shard", "do only part I of N, and write its log, for merge, to --log or else to standard output")
	f.runFlags.register(cmd, modelHelp)
}

// job is a study with all that it reads.
type job struct {
	spec   study.Spec
	inputs study.Inputs
	// files are those that were or will be read, and notes what the user was told about them.
	files, notes []string
	// writeExtra, if set, writes extraOutput before the work begins.
	extraOutput string
	writeExtra  func() error
}

// newSpec returns a spec of the chosen models, or else the one named fallback.
func (f *studyFlags) newSpec(kind study.Kind, fallback string) (study.Spec, error) {
	spec := study.Spec{Kind: kind, Seed: f.seed}
	if f.log != "" || f.shard.Count > 0 || f.report != "" { // nothing else shows it
		spec.Build = buildName()
	}
	if f.shard.Count > 0 && (f.report != "" || f.table != "") {
		return spec, usageErrorf("a shard has only a part of the results; give --report and --table to merge")
	}
	chosen, err := f.models(fallback)
	for _, model := range chosen {
		spec.Models = append(spec.Models, study.NewCandidate(model))
	}
	return spec, err
}

// carryOut runs the job, or the chosen shard of it, and shows the results.
func (f *studyFlags) carryOut(cmd *cobra.Command, j *job) error {
	s, err := study.New(j.spec)
	if err != nil {
		return usageError{err}
	}
	if err := cmp.Or(f.checkTable(s), checkOutputs(cmd, j.files, f.log, f.report, j.extraOutput)); err != nil {
		return err
	}
	batches, err := s.Batches(j.inputs)
	if err != nil {
		return err
	}
	shard := cmp.Or(f.shard.Shard, tasks.Whole())
	batches = shard.Of(batches)
	from := newOrigin(cmd, j)
	log, err := f.openLog(cmd, tasks.Header{Shard: shard, Tasks: tasks.Count(batches)}, j.spec, from)
	if err != nil {
		return err
	}

	var records tasks.Records
	if j.writeExtra != nil {
		err = j.writeExtra()
	}
	if err == nil {
		err = f.compute(cmd, f.seed, append([]string{f.log, f.report, j.extraOutput}, j.files...), func(run models.Run) (err error) {
			records, err = tasks.Run(cmd.Context(), run, batches, log)
			return err
		})
	}
	if err := errors.Join(err, log.Close()); err != nil {
		return err
	}
	if f.shard.Count > 0 {
		note(cmd, "shard %v is finished, with %s; lncast merge joins the logs", shard, counted(len(records), "result"))
		return nil
	}
	return f.present(cmd, s, records, j.spec, from)
}

// openLog returns nil if the results are to be kept in memory alone.
func (f *studyFlags) openLog(cmd *cobra.Command, header tasks.Header, spec study.Spec, from origin) (log *tasks.Log, err error) {
	if header.Run, err = json.Marshal(spec); err != nil {
		return nil, err
	}
	if header.About, err = json.Marshal(from); err != nil {
		return nil, err
	}
	switch {
	case f.log != "":
		if log, err = tasks.OpenLog(f.log, header); err == nil && len(log.Records) > 0 {
			note(cmd, "resuming: %s has %d of %s", f.log, len(log.Records), counted(header.Tasks, "result"))
		}
	case f.shard.Count > 0:
		log, err = tasks.NewLog(cmd.OutOrStdout(), header)
	}
	return log, err
}

// checkOutputs is checkOutput for each of the paths that is given. No two may be one file.
func checkOutputs(cmd *cobra.Command, inputs []string, paths ...string) error {
	paths = slices.DeleteFunc(paths, func(path string) bool { return path == "" })
	for i, path := range paths {
		if slices.ContainsFunc(paths[:i], func(other string) bool { return samePlace(path, other) }) {
			return usageErrorf("%s is named for two outputs; choose another name", path)
		}
		if err := checkOutput(cmd, path, inputs); err != nil {
			return err
		}
	}
	return nil
}

// samePlace also works for files that do not exist yet.
func samePlace(a, b string) bool {
	sameFile := func(a, b string) bool {
		first, errFirst := os.Stat(a)
		second, errSecond := os.Stat(b)
		return errFirst == nil && errSecond == nil && os.SameFile(first, second)
	}
	return sameFile(a, b) || filepath.Base(a) == filepath.Base(b) && sameFile(filepath.Dir(a), filepath.Dir(b))
}
