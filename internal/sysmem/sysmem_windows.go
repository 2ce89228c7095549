package sysmem

import (
	"math"
	"unsafe"

	"golang.org/x/sys/windows"
)

func systemLimit() int64 {
	var kibibytes uint64
	installed := windows.NewLazySystemDLL("kernel32.dll").NewProc("GetPhysicallyInstalledSystemMemory")
	if ok, _, _ := installed.Call(uintptr(unsafe.Pointer(&kibibytes))); ok == 0 {
		return math.MaxInt64
	}
	return int64(kibibytes) << 10
}
