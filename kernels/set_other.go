//go:build !amd64 || purego

package kernels

func assemblySets() []*Set { return nil }
