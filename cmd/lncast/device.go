package main

import (
	"errors"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lncast/lncast/cuda"
)

// deviceFlag is --device. The zero value is the CPU.
type deviceFlag struct {
	cuda   bool
	number int
	gpu    *cuda.Device // while the command runs
}

// register adds the flag to cmd, which must have its RunE. The GPU is opened before that reads anything.
func (f *deviceFlag) register(cmd *cobra.Command) {
	cmd.Flags().Var(f, "device", "the `DEVICE` for neural networks: cpu, cuda, or cuda:N for GPU number N")
	work := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if !f.cuda {
			return work(cmd, args)
		}
		if f.gpu, err = cuda.Open(f.number); err != nil {
			return err
		}
		return errors.Join(work(cmd, args), f.gpu.Close())
	}
}

func (f *deviceFlag) Set(text string) error {
	kind, digits, numbered := strings.Cut(strings.ToLower(strings.TrimSpace(text)), ":")
	number, err := strconv.ParseUint(digits, 10, 16)
	if kind != "cuda" && (kind != "cpu" || numbered) || numbered && err != nil {
		return errors.New("want cpu, cuda or cuda:N")
	}
	f.cuda, f.number = kind == "cuda", int(number)
	return nil
}

func (f *deviceFlag) String() string {
	if f.cuda {
		return "cuda:" + strconv.Itoa(f.number)
	}
	return "cpu"
}

func (*deviceFlag) Type() string { return "string" }
