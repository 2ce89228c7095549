package hnmt

import (
	"testing"

	"github.com/kindred-mt/kindred/internal/dataset"
	"github.com/kindred-mt/kindred/internal/langcode"
	"github.com/kindred-mt/kindred/internal/lora"
)

func TestAnAdapterThatFourTasksShareLearnsAtHalfTheRate(t *testing.T) {
	h := half{languages: []string{"es", "fi", "pt"}, isTarget: true}
	for _, pair := range [][2]string{{"en", "es"}, {"en", "fi"}, {"en", "pt"}, {"nl", "pt"}} {
		h.tasks = append(h.tasks, dataset.Task{Pair: langcode.Pair{From: pair[0], To: pair[1]}})
	}
	var paths []lora.Path
	for _, language := range h.languages {
		paths = append(paths, lora.Path{Language: language, Nodes: []lora.Node{{Name: everyone}, {Name: language}}})
	}
	h.shareRates(paths)
	root, own := paths[0].Nodes[0].Rates, paths[0].Nodes[1].Rates
	if root.Rows != own.Rows/2 || root.LowRank != own.LowRank/2 || paths[2].Nodes[1].Rates.Rows >= own.Rows {
		t.Errorf("the paths are %+v", paths)
	}
}
