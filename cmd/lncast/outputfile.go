package main

import (
	"errors"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/lncast/lncast/internal/atomicfile"
)

// checkOutput makes sure, before any long work, that path can be written and is none of the inputs by another name.
func checkOutput(cmd *cobra.Command, path string, inputs []string) error {
	if output, err := os.Stat(path); err == nil {
		if !output.Mode().IsRegular() && !output.IsDir() {
			return nil // a device or a pipe, which loses nothing and must be opened only once
		}
		for _, name := range inputs {
			if input, err := os.Stat(name); err == nil && os.SameFile(input, output) {
				return usageErrorf("%s would overwrite the input %s; choose another name", path, name)
			}
		}
		if stdin, ok := cmd.InOrStdin().(*os.File); ok {
			if input, err := stdin.Stat(); err == nil && os.SameFile(input, output) {
				return usageErrorf("%s would overwrite standard input; choose another name", path)
			}
		}
	}
	rehearsal := errors.New("only a rehearsal")
	if err := atomicfile.Write(path, func(io.Writer) error { return rehearsal }); !errors.Is(err, rehearsal) {
		return err
	}
	return nil
}
