package main

import (
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/kindred-mt/kindred/kernels"
)

func TestTheDemoAdapts(t *testing.T) {
	if testing.Short() || kernels.Active() == kernels.Portable {
		t.Skip("a real training, too slow for -short or the portable kernels")
	}
	dir := filepath.Join(t.TempDir(), "it's a demo")
	out, err := exec.Command("kindred", "demo", "--out", dir).Output()
	scores := regexp.MustCompile(`([\d.]+) before adaptation, ([\d.]+) after`).FindSubmatch(out)
	if err != nil || scores == nil {
		t.Fatalf("%v: %s", err, out)
	}
	before, _ := strconv.ParseFloat(string(scores[1]), 64)
	if after, _ := strconv.ParseFloat(string(scores[2]), 64); after < before+15 {
		t.Errorf("BLEU went from %v to %v", before, after)
	}
	suggested := regexp.MustCompile(`kindred translate .*`).Find(out)
	if translated, err := exec.Command("sh", "-c", string(suggested)).Output(); err != nil || strings.Count(string(translated), "\n") != demoTest {
		t.Errorf("%s: %v", suggested, err)
	}
}
