package model

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/kindred-mt/kindred/internal/langcode"
	"github.com/kindred-mt/kindred/internal/list"
	"github.com/kindred-mt/kindred/tokenize"
)

// ErrDirection reports that a model lacks the direction that was asked for, or has several that fit.
var ErrDirection = errors.New("no such direction")

type directionError struct{ error }

func (directionError) Is(target error) bool { return target == ErrDirection }

// An offer lists the languages of one network or one chain, which translates each source into each target.
type offer struct {
	index            int // of the network or the chain
	sources, targets []string
	anySource        bool // the sources are interchangeable, so the user need not choose among them
}

func (m *Model) offers() (offers []offer) {
	for i, c := range m.chains {
		offers = append(offers, offer{i, c.From, []string{c.To}, len(c.From) > 1})
	}
	if len(m.chains) > 0 {
		return offers
	}
	for i, n := range m.Networks {
		offers = append(offers, offer{i, languagesOf(n.Sources), languagesOf(n.Targets), len(n.Sources) > 1 && interchangeable(n.Sources)})
	}
	return offers
}

func languagesOf(sides []Side) (languages []string) {
	for _, s := range sides {
		languages = append(languages, s.Language)
	}
	return languages
}

// interchangeable reports whether the choice among these sources makes no difference to the network: they have the same
// vocabulary and prefix, and no layers of their own.
func interchangeable(sources []Side) bool {
	return !slices.ContainsFunc(sources, func(s Side) bool {
		return s.Nodes != nil || s.Adapters != nil || s.Vocabulary != sources[0].Vocabulary || !slices.Equal(s.Prefix, sources[0].Prefix)
	})
}

// A Listing describes one direction of a model without loading it.
type Listing struct {
	From, To  string
	Tokenizer tokenize.Codec // of the first network's source; nil if the direction is only a converter
	ZeroShot  bool           // the model is a family that had no pairs for this direction
	AnySource bool           // the model treats all its source languages identically
}

// Directions lists every direction of a model whose tokenisers have been read.
func (m *Model) Directions() (all []Listing) {
	trained := m.Card.trainedPairs()
	for _, o := range m.offers() {
		for _, from := range o.sources {
			reader := m.firstTokenizer(o, from)
			for _, to := range o.targets {
				if o.joins(from, to) {
					all = append(all, Listing{from, to, reader, m.Card.Sharing != "" && !trained[[2]string{from, to}], o.anySource})
				}
			}
		}
	}
	return all
}

// firstTokenizer returns the tokeniser with which an offer's first network reads a language, or nil if it has no network.
func (m *Model) firstTokenizer(o offer, from string) tokenize.Codec {
	for _, step := range m.stepsOf(o) {
		if step.Converter == "" {
			sources := m.Networks[step.Network].Sources
			return cmp.Or(findSide(sources, from), &sources[0]).Tokenizer
		}
	}
	return nil
}

// joins reports whether from-to counts as a direction of the offer. A language into itself counts only if
// the offer has no other direction.
func (o offer) joins(from, to string) bool { return from != to || len(o.sources)*len(o.targets) == 1 }

func (m *Model) stepsOf(o offer) []chainStep {
	if len(m.chains) > 0 {
		return m.chains[o.index].Steps
	}
	return []chainStep{{Network: o.index}}
}

// String says what the model translates, as in "de, en to nb, nn; es to ca".
func (m *Model) String() string {
	const mostListed = 60
	sorted := func(languages []string) string { return list.Some(slices.Sorted(slices.Values(languages)), mostListed) }
	var parts []string
	previous := ""
	for _, o := range m.offers() {
		if sources := sorted(o.sources); sources == previous {
			parts[len(parts)-1] += ", " + sorted(o.targets)
		} else {
			parts, previous = append(parts, sources+" to "+sorted(o.targets)), sources
		}
	}
	return strings.Join(parts, "; ")
}

// Choose finds the one direction that fits the codes that a user typed, either of which may be empty, and returns its codes
// as the model spells them. A code with a region, such as pt-BR, falls back to the language alone.
// An error's text is meant to be printed after the model's name.
func (m *Model) Choose(from, to string) (source, target string, err error) {
	c, err := m.choose(from, to)
	return c.from, c.to, err
}

// A choice is one direction of an offer.
type choice struct {
	offer
	from, to string
}

func (m *Model) choose(from, to string) (choice, error) {
	fitting := m.closest(from, to)
	if to == "" && m.DefaultTarget != "" {
		if usual := m.closest(from, m.DefaultTarget); len(usual) > 0 {
			fitting = usual
		}
	}
	if len(fitting) == 0 && len(m.Networks) > 0 && (m.Networks[0].Sources[0].Nodes != nil || m.HasAdapters()) {
		return choice{}, fmt.Errorf("translates %s%s", m, notAsAsked(from, to))
	}
	if len(fitting) == 0 {
		return choice{}, fmt.Errorf("translates only %s%s", m, notAsAsked(from, to))
	}
	first := fitting[0]
	otherSource := slices.IndexFunc(fitting, func(c choice) bool { return c.from != first.from })
	otherTarget := slices.IndexFunc(fitting, func(c choice) bool { return c.to != first.to })
	switch {
	case to != "" && otherTarget >= 0:
		return choice{}, fmt.Errorf("spells %s as both %s and %s; name one", to, first.to, fitting[otherTarget].to)
	case from != "" && otherSource >= 0:
		return choice{}, fmt.Errorf("spells %s as both %s and %s; name one", from, first.from, fitting[otherSource].from)
	case otherSource >= 0 && otherTarget >= 0:
		return choice{}, fmt.Errorf("translates %s; name the source and the target", m)
	case otherSource >= 0:
		return choice{}, fmt.Errorf("translates %s; name the source", m)
	case otherTarget >= 0:
		return choice{}, fmt.Errorf("translates %s; name the target", m)
	}
	return first, nil
}

// closest is like [Model.fitting], but drops the region of one code or both if nothing else fits. So pt-BR finds pt, but
// never pt-PT.
func (m *Model) closest(from, to string) []choice {
	if choices := m.fitting(from, to); len(choices) > 0 {
		return choices
	}
	anyFrom, anyTo := langcode.WithoutRegion(from), langcode.WithoutRegion(to)
	for _, codes := range [][2]string{{anyFrom, to}, {from, anyTo}, {anyFrom, anyTo}} {
		if choices := m.fitting(codes[0], codes[1]); len(choices) > 0 {
			return choices
		}
	}
	return nil
}

// fitting returns the directions that the typed codes admit, or enough of them to show that there is a choice.
func (m *Model) fitting(from, to string) (choices []choice) {
	const enough = 3
	for _, o := range m.offers() {
		sources, targets := matching(o.sources, from), matching(o.targets, to)
		if o.anySource && from == "" {
			sources = []string{groupName(o.sources)}
		} else if o.anySource && (from == groupName(o.sources) || len(sources) > 1) {
			sources = []string{from}
		}
		for _, source := range sources[:min(len(sources), enough)] {
			for _, target := range targets[:min(len(targets), enough)] {
				if o.joins(source, target) {
					choices = append(choices, choice{o, source, target})
				}
			}
		}
	}
	return choices
}

// matching returns the codes that denote the language that a user typed.
func matching(codes []string, typed string) []string {
	if typed == "" {
		return codes
	}
	return langcode.Denoting(typed, codes)
}

// groupName returns the name that is used for the source when a model has several interchangeable
// sources and the user names none.
func groupName(sources []string) string {
	const mostNamed = 16
	if len(sources) > mostNamed {
		return "mul" // ISO 639's code for "multiple languages"
	}
	return strings.Join(sources, "+")
}

func notAsAsked(from, to string) string {
	switch {
	case from == "":
		return ", and not into " + to
	case to == "":
		return ", and not from " + from
	}
	return fmt.Sprintf(", and not %s to %s", from, to)
}
