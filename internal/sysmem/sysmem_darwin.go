package sysmem

import (
	"math"

	"golang.org/x/sys/unix"
)

func systemLimit() int64 {
	bytes, err := unix.SysctlUint64("hw.memsize")
	if err != nil {
		return math.MaxInt64
	}
	return int64(bytes)
}
