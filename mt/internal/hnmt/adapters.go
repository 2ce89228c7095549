package hnmt

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kindred-mt/kindred/internal/dataset"
	"github.com/kindred-mt/kindred/internal/langcode"
	"github.com/kindred-mt/kindred/internal/lora"
	"github.com/kindred-mt/kindred/mt/family"
	"github.com/kindred-mt/kindred/mt/internal/stage"
	"github.com/kindred-mt/kindred/mt/model"
)

const (
	adapterLayers = 4    // the root, two branches and the language
	ownRows       = 1000 // the tokens whose rows a language updates for itself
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

// text returns a language's side of the pairs. A line that several tasks share is there once.
func (h half) text(language string) (lines []string) {
	for _, t := range h.tasks {
		if h.isTarget && t.To == language {
			lines = append(lines, t.Train.Target...)
		} else if !h.isTarget && t.From == language {
			lines = append(lines, t.Train.Source...)
		}
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}

// paths returns the adapters of one half's languages. If shared is set they have one, as in a flat multilingual model. If
// they are neither shared nor along the tree, each language has its own. So that sharings compare fairly, a single adapter
// has the rank of a path with one branch.
func (f *familyRun) paths(h half, root string, sharing family.Sharing, shared bool) (paths []lora.Path) {
	rank := cmp.Or(f.Rank, lora.DefaultRank)
	small := max(rank/3, 1)
	var all []string
	for _, code := range h.languages {
		paths = append(paths, lora.Path{Language: code, Text: h.text(code), Start: h.starts[code]})
		all = append(all, paths[len(paths)-1].Text...)
	}
	known := !slices.ContainsFunc(h.languages, h.isNew) // then the parent's vocabulary and embedding serve as they are
	first := func(name string, rank int, text []string) lora.Node {
		switch {
		case known && h.isTarget:
			return lora.Node{Name: name, Rank: rank}
		case known:
			return lora.Node{Name: name, Rank: 2 * small}
		}
		return lora.Node{Name: name, Rank: rank, Pieces: cmp.Or(f.Merges, lora.PiecesFor(text)), Rows: lora.SharedRows}
	}
	layout, _ := f.tree.Layout(h.languages, adapterLayers) // the languages have been checked
	for i := range paths {
		p := &paths[i]
		switch {
		case len(paths) == 1 || shared && !h.isTarget:
			p.Nodes = []lora.Node{first(root, rank+2*small, all)}
		case shared:
			p.Nodes = []lora.Node{first(root, rank+2*small, all), {Name: p.Language, Tag: true}}
		case sharing == family.AlongTree:
			p.Nodes = []lora.Node{first(root, rank, all)}
			for _, branch := range branchesOf(layout.Languages[i]) {
				p.Nodes = append(p.Nodes, lora.Node{Name: branch, Rank: small})
			}
			p.Nodes = append(p.Nodes, lora.Node{Name: p.Language, Rank: small, Rows: ownRows, Tag: h.isTarget})
		default:
			p.Nodes = []lora.Node{first(p.Language, rank+2*small, p.Text)}
		}
	}
	return paths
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
