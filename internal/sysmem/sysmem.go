// Package sysmem tells how much memory the process may use.
package sysmem

import "runtime/debug"

// Limit returns the least of the machine's memory, its container's limit and GOMEMLIMIT, in bytes.
func Limit() int64 { return min(systemLimit(), debug.SetMemoryLimit(-1)) }
