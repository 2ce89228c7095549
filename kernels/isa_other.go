//go:build !amd64

package kernels

func native() []*table { return nil }
