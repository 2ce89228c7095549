//go:build cuda

package cuda

import (
	"bytes"
	"debug/elf"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const newestCUDA = 13

func TestEveryKernelCompilesForAmpereAndHopper(t *testing.T) {
	_, texts := sources()
	kernels := regexp.MustCompile(`(?m)^KERNEL (\w+)`).FindAllStringSubmatch(strings.Join(texts, "\n"), -1)
	for _, capability := range []int{80, 90} {
		program, err := cachedProgram(capability, newestCUDA)
		if err != nil {
			t.Fatal(err)
		}
		file, err := elf.NewFile(bytes.NewReader(program))
		if err != nil || file.Machine != elf.EM_CUDA || len(kernels) == 0 {
			t.Fatalf("sm_%d: %d kernels in a program that is no cubin: %v", capability, len(kernels), err)
		}
		for _, kernel := range kernels {
			if code := file.Section(".text." + kernel[1]); code == nil || code.Size == 0 {
				t.Errorf("sm_%d has no code for %s", capability, kernel[1])
			}
		}
	}
}

func TestTheCacheServesOnlyAWholeProgram(t *testing.T) {
	cache := t.TempDir()
	t.Setenv("XDG_CACHE_HOME", cache)
	fetch := func() ([]byte, os.FileInfo, string) {
		program, err := cachedProgram(90, newestCUDA)
		files, _ := filepath.Glob(filepath.Join(cache, "kindred", "*"))
		if err != nil || len(files) != 1 {
			t.Fatalf("%v, with %q in the cache", err, files)
		}
		info, _ := os.Stat(files[0])
		return program, info, files[0]
	}
	want, written, path := fetch()
	if got, read, _ := fetch(); !bytes.Equal(got, want) || !os.SameFile(read, written) {
		t.Error("the second run did not take the first one's program")
	}
	if err := os.Truncate(path, written.Size()/2); err != nil {
		t.Fatal(err)
	}
	if got, mended, _ := fetch(); len(got) != len(want) || mended.Size() != written.Size() {
		t.Errorf("a damaged file gave %d bytes of %d", len(got), len(want))
	}
}

func TestAMissingLibraryIsNamed(t *testing.T) {
	if _, err := loadFromToolkit("libabsent", "", newestCUDA); err == nil || !strings.Contains(err.Error(), "libabsent is missing") {
		t.Errorf("got %v", err)
	}
}
