// Package lora puts adapters on a frozen parent model: low-rank updates of its linear maps (LoRA; Hu et al., 2022), new
// pieces for its vocabularies, and updates of its embeddings' rows. Each language uses a path of adapters, and languages
// share those that have the same name.
package lora

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/kindred-mt/kindred/internal/dataset"
	"github.com/kindred-mt/kindred/internal/trainer"
	"github.com/kindred-mt/kindred/mt/model"
	"github.com/kindred-mt/kindred/mt/train"
	"github.com/kindred-mt/kindred/nn"
	"github.com/kindred-mt/kindred/tensor"
)

// A Node describes one adapter.
type Node struct {
	Name   string
	Rank   int
	Pieces int  // the most new pieces; characters that the vocabulary lacks are always added
	Rows   int  // the most known tokens whose rows are updated, most frequent first
	Tag    bool // the row of the decoder's start token is updated, which then serves as a language tag
	Rates  nn.RateFactors
}

// A Path is the adapters of one source or one target language, root first.
type Path struct {
	Language string
	Nodes    []Node
	Text     []string
	// Start is the direction whose source or target this language begins as. If it has adapters, they come before Nodes.
	Start *model.Seq2Seq
}

// A Plan describes a network that translates each of its sources into each of its targets.
type Plan struct{ Sources, Targets []Path }

// CheckParent returns an error if a network cannot have adapters.
func CheckParent(parent *model.Seq2Seq) error {
	if !parent.Network.Config.Adaptable() || parent.Source.Nodes != nil {
		return errors.New("low-rank training needs a Transformer with a softmax head, and no family that was trained from scratch")
	}
	return nil
}

// New returns a model with a network for each plan, whose adapters are ready to train on the tasks. All the paths must start
// from directions that have the same weights and pass [CheckParent]. The model shares those weights.
func New(d tensor.Device, plans []Plan, tasks []dataset.Task, settings train.Settings) (*model.Model, error) {
	parent := plans[0].Sources[0].Start
	m := &model.Model{Card: parent.Model.Card}
	m.Card.History, m.Card.Sharing = slices.Clone(m.Card.History), ""
	for range plans {
		n := parent.Spec()
		n.Scope = ""
		m.Networks = append(m.Networks, n)
	}
	g := grower{device: d, model: m, parent: parent.Weights()}
	return m, g.grow(plans, tasks, settings)
}

// Add gives the only network of a model from [New] more languages, whose new adapters are ready to train on the tasks. The
// weights that the model has must be frozen, as they are when it is read from a file.
func Add(d tensor.Device, m *model.Model, plan Plan, tasks []dataset.Task, settings train.Settings) error {
	g := grower{device: d, model: m}
	return g.grow([]Plan{plan}, tasks, settings)
}

// A grower adds languages to a model.
type grower struct {
	device tensor.Device
	model  *model.Model
	parent map[string]tensor.Tensor // the frozen weights that the model does not have yet
	added  []*adapter
}

func (g *grower) grow(plans []Plan, tasks []dataset.Task, settings train.Settings) error {
	m, isNew := g.model, map[*model.Side]bool{}
	for i, plan := range plans {
		n := &m.Networks[i]
		sources, err := g.sides(n, plan.Sources, false)
		if err != nil {
			return err
		}
		targets, err := g.sides(n, plan.Targets, true)
		if err != nil {
			return err
		}
		n.Sources, n.Targets = slices.Concat(n.Sources, sources), slices.Concat(n.Targets, targets)
		for j := range sources {
			isNew[&n.Sources[len(n.Sources)-1-j]] = true
		}
		for j := range targets {
			isNew[&n.Targets[len(n.Targets)-1-j]] = true
		}
	}
	var networks []*nn.Network
	for _, t := range tasks {
		s := m.Seq2Seq(t.From, t.To)
		tally := dataset.TallyOf(t.Train.Encode(s.Source.Tokenizer, s.Target.Tokenizer, cmp.Or(settings.MaxTokens, trainer.DefaultMaxTokens)))
		if isNew[s.Source] {
			s.Source.Longest = max(s.Source.Longest, tally.LongestSource)
		}
		if isNew[s.Target] {
			s.Target.LengthRatio = tally.Ratio()
		}
		networks = append(networks, s.Network)
	}
	isParent := func(group string) bool {
		return !slices.ContainsFunc(g.added, func(a *adapter) bool { return a.Group == group })
	}
	err := m.Params.Only(isParent).Bind(func(p *nn.Param) (tensor.Tensor, error) {
		if !g.parent[p.Name].Exists() {
			return tensor.Tensor{}, fmt.Errorf("the parent has no weight %s", p.Name)
		}
		return g.parent[p.Name], nil
	})
	if err != nil {
		return err
	}
	m.Params.Allocate(g.device, settings.Seed)
	factors := map[string]nn.RateFactors{}
	for _, a := range g.added {
		factors[a.Group] = a.node.Rates
		a.initialiseRows(g.device, &m.Params)
	}
	for _, n := range networks {
		n.ScaleAdapterRates(factors)
	}
	return nil
}

// sides returns the sides of the paths' languages, and gives the network the adapters that it lacks.
func (g *grower) sides(n *model.Network, paths []Path, isTarget bool) (sides []model.Side, err error) {
	made := map[string]*adapter{}
	for _, path := range paths {
		side := *sideOf(path.Start, isTarget)
		if side.Alphabet = ""; isTarget && side.Language != path.Language {
			side.Alphabet = model.AlphabetOf(path.Text)
		}
		side.Language, side.Adapters = path.Language, slices.Clone(side.Adapters)
		for _, node := range path.Nodes {
			a := made[node.Name]
			if a == nil {
				if a, err = newAdapter(node, path.Start, side.Tokenizer, textThrough(node, paths), isTarget); err != nil {
					return nil, fmt.Errorf("the vocabulary of %s: %w", path.Language, err)
				}
				a.index, n.Adapters = len(n.Adapters), append(n.Adapters, a.Adapter)
				made[node.Name], g.added = a, append(g.added, a)
			}
			if side.Adapters = append(side.Adapters, a.index); a.tokenizer != side.Tokenizer {
				side.Vocabulary, side.Tokenizer = a.Group, a.tokenizer
			}
		}
		sides = append(sides, side)
	}
	return sides, nil
}

func sideOf(s *model.Seq2Seq, isTarget bool) *model.Side {
	if isTarget {
		return s.Target
	}
	return s.Source
}

// textThrough returns the text of all the languages that use a node.
func textThrough(node Node, paths []Path) (text []string) {
	for _, path := range paths {
		if slices.ContainsFunc(path.Nodes, func(n Node) bool { return n.Name == node.Name }) {
			text = append(text, path.Text...)
		}
	}
	return text
}

// Resume gives a new model's adapters the weights and the history of a trained model that was made from the same plans.
// It freezes those that the finished tasks use, so that further training leaves their translations as they are.
func Resume(d tensor.Device, m, trained *model.Model, finished []dataset.Task) error {
	weights := map[string]tensor.Tensor{}
	for p := range trained.Params.All() {
		weights[p.Name] = p.Value
	}
	for _, t := range finished {
		err := m.Seq2Seq(t.From, t.To).Network.Params.Bind(func(p *nn.Param) (tensor.Tensor, error) { return weights[p.Name], nil })
		if err != nil {
			return err
		}
	}
	for p := range m.Params.All() {
		if !p.Bound() {
			d.Copy(p.Value, weights[p.Name])
		}
	}
	m.Card.History = slices.Clone(trained.Card.History)
	return nil
}
