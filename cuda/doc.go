// Package cuda is the [autograd.Backend] for NVIDIA GPUs. It needs Linux and cgo, and at run time only the driver.
// In any other build, [Open] says why it is absent. It has not yet run on a GPU: docs/cuda.md says how it is tested.
//
// A plan's nodes become ops (lower.go), the ops are gathered into launches and given memory (launches.go),
// and the launches become one CUDA graph (program.go). The kernels are in kernels.cu and the files that it includes.
package cuda

//go:generate ./generate.sh
