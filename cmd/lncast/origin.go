package main

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/lncast/lncast/kernels"
)

// origin is how a study was run: what a reader needs, beside its spec, to repeat it.
type origin struct {
	Command string       `json:"command"`
	Machine string       `json:"machine"`
	Files   []hashedFile `json:"files"`
	Notes   []string     `json:"notes"`
}

type hashedFile struct {
	Path   string `json:"path"`
	SHA256 string `json:"sha256"`
}

func newOrigin(cmd *cobra.Command, j *job) origin {
	o := origin{Command: commandLine(cmd), Machine: runtime.GOARCH, Notes: j.notes}
	if set, err := kernels.Default(); err == nil {
		o.Machine += " " + set.String()
	}
	if device := cmd.Flags().Lookup("device"); device != nil {
		o.Machine += " " + device.Value.String()
	}
	for _, path := range j.files {
		if hash, err := hashFile(path); err == nil { // a pipe cannot be read again, and the dataset's own hash covers it
			o.Files = append(o.Files, hashedFile{path, hash})
		}
	}
	return o
}

var plainWord = regexp.MustCompile(`^[\w./:=,@+-]+$`)

// commandLine leaves out the flags that change no result.
func commandLine(cmd *cobra.Command) string {
	idle := []string{"shard", "log", "report", "table", "format", "threads", "export-folds", "profile", "trace", "cpuprofile", "memprofile"}
	words := cmd.Flags().Args()
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if !flag.Changed || slices.Contains(idle, flag.Name) {
			return
		}
		values := []string{flag.Value.String()}
		if list, ok := flag.Value.(pflag.SliceValue); ok {
			values = list.GetSlice()
		}
		for _, value := range values {
			words = append(slices.Clip(words), "--"+flag.Name+"="+value)
		}
	})
	line := cmd.CommandPath()
	for _, word := range words {
		if !plainWord.MatchString(word) {
			word = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
		line += " " + word
	}
	return line
}

// buildName is the version, and where that does not pin the source, the start of the program's own hash.
func buildName() string {
	name := "(devel)"
	if build, ok := debug.ReadBuildInfo(); ok && build.Main.Version != "" {
		name = build.Main.Version
	}
	if path, err := os.Executable(); err == nil && (name == "(devel)" || strings.HasSuffix(name, "+dirty")) {
		if hash, err := hashFile(path); err == nil {
			name += " " + hash[:12]
		}
	}
	return name
}

func hashFile(path string) (string, error) {
	if info, err := os.Stat(path); err != nil {
		return "", err
	} else if !info.Mode().IsRegular() {
		return "", fmt.Errorf("%s is not a plain file", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return fmt.Sprintf("%x", hash.Sum(nil)), errors.Join(err, file.Close())
}

func hashText(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }
