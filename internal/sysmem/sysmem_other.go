//go:build !linux && !darwin && !windows

package sysmem

import "math"

func systemLimit() int64 { return math.MaxInt64 }
