package hnmt

import (
	"fmt"
	"slices"
	"testing"

	"github.com/kindred-mt/kindred/internal/dataset"
	"github.com/kindred-mt/kindred/internal/langcode"
	"github.com/kindred-mt/kindred/mt/family"
)

func TestAScarceTaskBorrowsFromItsNearestLargerRelatives(t *testing.T) {
	f := &familyRun{tree: family.Builtin(), languages: []string{"en", "de", "fi", "nl", "gl", "pt", "es", "ca", "ro", "ast"}}
	task := func(from, to string, pairs int) dataset.Task {
		t := dataset.Task{Pair: langcode.Pair{From: from, To: to}}
		for i := range pairs {
			t.Train.Add(fmt.Sprint(from, i), fmt.Sprint(to, i))
		}
		f.tasks = append(f.tasks, t)
		return t
	}
	languagesFor := func(t dataset.Task) (codes []string) {
		for _, r := range f.relativesOf(t, nil) {
			codes = append(codes, r.language)
		}
		return codes
	}
	scarce := task("en", "gl", 2)
	task("en", "de", 5)  // no nearer to Galician than English is
	task("en", "fi", 5)  // unrelated
	task("nl", "pt", 5)  // of another source
	task("en", "ast", 3) // too small
	if got := languagesFor(scarce); got != nil {
		t.Errorf("borrowed from %v", got)
	}
	for _, code := range []string{"ro", "ca", "es", "pt"} {
		task("en", code, 5)
	}
	if got := languagesFor(scarce); !slices.Equal(got, []string{"pt", "es", "ca"}) {
		t.Errorf("borrowed from %v", got)
	}
	r := f.relativesOf(scarce, []string{"en3"})[0]
	if got, want := fmt.Sprint(r.spare, r.shared), "{[en2 en4] [pt2 pt4]} {[pt0 pt1] [gl0 gl1]}"; got != want {
		t.Errorf("the spare and the shared pairs are %s, want %s", got, want)
	}
}
