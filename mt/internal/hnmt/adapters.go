package hnmt

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/kindred-mt/kindred/internal/dataset"
	"github.com/kindred-mt/kindred/internal/langcode"
	"github.com/kindred-mt/kindred/internal/lora"
	"github.com/kindred-mt/kindred/mt/family"
	"github.com/kindred-mt/kindred/mt/internal/stage"
	"github.com/kindred-mt/kindred/mt/model"
	"github.com/kindred-mt/kindred/nn"
)

const (
	adapterLayers = 4  // the root, two branches and the language
	defaultRank   = 32 // of the root's adapter, and of a language's
)

// plans returns the adapters of a sharing on a parent. Sharing nothing takes a network for each task.
func (f *familyRun) plans(p *parent, sharing family.Sharing) (plans []lora.Plan) {
	plan := func(root string, tasks ...dataset.Task) lora.Plan {
		sources, targets := languagesOf(tasks)
		return lora.Plan{
			Sources: f.paths(half{sources, p.sources, tasks, false}, root, sharing, oneEncoder(sharing)),
			Targets: f.paths(half{targets, p.targets, tasks, true}, root, sharing, oneDecoder(sharing)),
		}
	}
	if sharing != family.Bilingual {
		return []lora.Plan{plan(everyone, f.tasks...)}
	}
	for _, t := range f.tasks {
		plans = append(plans, plan(t.String(), t))
	}
	return plans
}

// A half is the sources or the targets of some tasks.
type half struct {
	languages []string
	starts    map[string]*model.Seq2Seq
	tasks     []dataset.Task
	isTarget  bool
}

// isNew reports whether the parent lacks a language.
func (h half) isNew(language string) bool {
	start := h.starts[language].Source
	if h.isTarget {
		start = h.starts[language].Target
	}
	return !langcode.Same(language, start.Language)
}

// languageOf returns a task's language in this half.
func (h half) languageOf(t dataset.Task) string {
	if h.isTarget {
		return t.To
	}
	return t.From
}

// text returns a language's side of the pairs. A line that several tasks share is there once.
func (h half) text(language string) (lines []string) {
	for _, t := range h.tasks {
		side := t.Train.Source
		if h.isTarget {
			side = t.Train.Target
		}
		if h.languageOf(t) == language {
			lines = append(lines, side...)
		}
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}

// paths returns the adapters of one half's languages. If shared is set they have one, as in a flat multilingual model. If
// they are neither shared nor along the tree, each language has its own. So that sharings compare fairly, a single adapter
// has the rank of a path with one branch.
func (f *familyRun) paths(h half, root string, sharing family.Sharing, shared bool) (paths []lora.Path) {
	rank := cmp.Or(f.Rank, defaultRank)
	branchRank := max(rank/2, 1)
	pathRank := 2*rank + branchRank
	var all []string
	for _, code := range h.languages {
		paths = append(paths, lora.Path{Language: code, Text: h.text(code), Start: h.starts[code]})
		all = append(all, paths[len(paths)-1].Text...)
	}
	known := !slices.ContainsFunc(h.languages, h.isNew) // then the parent's vocabulary and embedding serve as they are
	first := func(name string, firstRank, pieces int) lora.Node {
		switch {
		case known && h.isTarget:
			return lora.Node{Name: name, Rank: firstRank}
		case known:
			return lora.Node{Name: name, Rank: rank}
		}
		return lora.Node{Name: name, Rank: firstRank, Pieces: cmp.Or(f.Merges, pieces), Rows: lora.SharedRows}
	}
	layout, _ := f.tree.Layout(h.languages, adapterLayers) // the languages have been checked
	for i := range paths {
		p := &paths[i]
		switch {
		case len(paths) == 1 || shared && !h.isTarget:
			p.Nodes = []lora.Node{first(root, pathRank, lora.PiecesFor(all))}
		case shared:
			p.Nodes = []lora.Node{first(root, pathRank, lora.PiecesFor(all)), {Name: p.Language, Tag: true}}
		case sharing == family.AlongTree:
			p.Nodes = []lora.Node{first(root, rank, lora.PiecesFor(all)/2)}
			for _, branch := range branchesOf(layout.Languages[i]) {
				p.Nodes = append(p.Nodes, lora.Node{Name: branch, Rank: branchRank})
			}
			own := h.ownNode(p.Language, rank)
			if h.isNew(p.Language) {
				own.Pieces = cmp.Or(f.Merges, lora.PiecesFor(p.Text)/2)
			}
			p.Nodes = append(p.Nodes, own)
		default:
			p.Nodes = []lora.Node{first(p.Language, pathRank, lora.PiecesFor(p.Text))}
		}
	}
	if sharing == family.AlongTree && len(h.tasks) > 1 {
		h.shareRates(paths)
	}
	return paths
}

// ownNode returns the last adapter on a language's path along the tree, without its pieces. With the default rank and
// pieces, it adds under 10 MB to a file of t5-small.
func (h half) ownNode(language string, rank int) lora.Node {
	const rows = 2000
	return lora.Node{Name: language, Rank: rank, Rows: rows, Tag: h.isTarget}
}

// shareRates divides each adapter's learning rates by the square root of the number of tasks that use it. An adapter takes
// a step for each of them, so at a language's own rate, a shared one would drift far more than that language needs.
func (h half) shareRates(paths []lora.Path) {
	const lowRankRate = 1.5 // keeps the mean rate along a path near 1
	tasks := map[string]float64{}
	for _, t := range h.tasks {
		for _, node := range paths[slices.Index(h.languages, h.languageOf(t))].Nodes {
			tasks[node.Name]++
		}
	}
	for _, p := range paths {
		for i := range p.Nodes {
			share := 1 / math.Sqrt(tasks[p.Nodes[i].Name])
			p.Nodes[i].Rates = nn.RateFactors{LowRank: lowRankRate * share, Rows: share}
		}
	}
}

// branchesOf names the families on a language's path that it shares with some languages, and not with all.
func branchesOf(l family.Language) (names []string) {
	for i, node := range l.Path[1:] {
		if node.Size > 1 && node.Size < l.Path[i].Size {
			names = append(names, node.ID[strings.IndexByte(node.ID, ':')+1:])
		}
	}
	return names
}

// plansKey hashes the shape of the adapters, and the text that their vocabularies come from.
func plansKey(plans []lora.Plan) stage.Key {
	var keys []stage.Key
	for _, plan := range plans {
		for _, p := range slices.Concat(plan.Sources, plan.Targets) {
			keys = append(keys, stage.Of([]string{p.Language, p.Start.Source.Language, p.Start.Target.Language}), stage.Of(p.Nodes), stage.Text(p.Text))
		}
	}
	return stage.Join(keys...)
}
