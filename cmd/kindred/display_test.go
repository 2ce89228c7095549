package main

import (
	"strings"
	"testing"
	"time"

	"github.com/kindred-mt/kindred/mt/progress"
)

func TestTimeLeftCountsOnlyThisProcessesWork(t *testing.T) {
	e := progress.Event{Done: 600, Total: 1000, TokensPerS: 9876.5, Train: &progress.Metrics{Loss: 2.5}}
	if got, want := describe(e, 100, 30*time.Second), "loss 2.50  9876 tokens/s  2m0s left"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestPlainLinesAreFewAndHaveNoEscapes(t *testing.T) {
	var out strings.Builder
	d := &display{out: &out}
	d.show(progress.Event{Stage: "parent", Note: "60 pairs"})
	for done := range int64(1000) {
		d.show(progress.Event{Stage: "parent", Done: done + 1, Total: 1000})
	}
	if got := out.String(); !strings.HasPrefix(got, "parent: 60 pairs\nparent: 1000/1000  took ") || strings.Count(got, "\n") != 2 {
		t.Errorf("got %q", got)
	}
}
