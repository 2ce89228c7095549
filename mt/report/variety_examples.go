package report

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"unicode/utf8"
)

// Lengths are in characters.
const (
	exampleCount    = 3
	shortestExample = 25
	longestExample  = 120
	longestShown    = 500
)

// Example is one test sentence, with each system's translation. A text is cut at 500 characters.
type Example struct {
	Line         int           `json:"line"` // from 1
	Source       string        `json:"source"`
	Reference    string        `json:"reference"`
	Translations []Translation `json:"translations"`
}

// Translation is one system's version of an [Example].
type Translation struct {
	System string `json:"system"`
	Spans  []Span `json:"spans"`
}

// examples draws sentences at random, of a readable length if there are enough, and never looks at how they were translated.
func (j judge) examples() []Example {
	lines := rand.New(rand.NewPCG(j.bootstrap.Seed, 1)).Perm(len(j.References))
	lines = slices.DeleteFunc(lines, func(i int) bool { return strings.TrimSpace(j.References[i]) == "" })
	awkwardness := func(i int) int {
		n := utf8.RuneCountInString(j.References[i])
		return max(0, shortestExample-n, n-longestExample)
	}
	slices.SortStableFunc(lines, func(a, b int) int { return cmp.Compare(awkwardness(a), awkwardness(b)) })

	var examples []Example
	for _, i := range slices.Sorted(slices.Values(lines[:min(len(lines), exampleCount)])) {
		shown := func(text []string) string { return clip(strings.Join(strings.Fields(text[i]), " "), longestShown) }
		e := Example{Line: i + 1, Source: shown(j.Sources), Reference: shown(j.References)}
		for _, system := range j.Samples[len(j.Samples)-1].Systems {
			e.Translations = append(e.Translations, Translation{system.Name, compare(shown(system.Outputs), e.Reference, j.bleu.Tokenizer)})
		}
		examples = append(examples, e)
	}
	return examples
}

func (r *VarietyReport) examplesSection() section {
	s := section{
		Heading: "Sample translations",
		Text: "The sentences are drawn at random. Words that differ from the reference are marked, and those of the reference " +
			"that have nothing in their place are struck through. A difference need not be an error.",
	}
	for _, v := range r.Varieties {
		if len(v.Examples) > 0 {
			s.Parts = append(s.Parts, section{
				Heading: v.largest().head(),
				Parts:   each(v.Examples, func(e Example) section { return section{Table: r.exampleTable(v, e)} }),
			})
		}
	}
	return s
}

func (r *VarietyReport) exampleTable(v VarietyResult, e Example) *table {
	t := &table{Heads: []string{fmt.Sprint("line ", e.Line), ""}}
	t.addRow("source", cell{Passage: &passage{r.From, v.SourceRightToLeft, []Span{{Text: e.Source}}}})
	t.addRow("reference", cell{Passage: &passage{v.Language, v.RightToLeft, []Span{{Text: e.Reference}}}})
	for _, translation := range e.Translations {
		t.addRow(translation.System, cell{Passage: &passage{v.Language, v.RightToLeft, translation.Spans}})
	}
	return t
}
