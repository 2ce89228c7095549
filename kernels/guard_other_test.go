//go:build !linux

package kernels

import "testing"

func guarded(_ *testing.T, n int) []float32 { return make([]float32, n) }
