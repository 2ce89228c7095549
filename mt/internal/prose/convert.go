package prose

import (
	"context"
	"math"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/kindred-mt/kindred/internal/parallel"
	"github.com/kindred-mt/kindred/mt/internal/convert"
	"github.com/kindred-mt/kindred/mt/internal/quantity"
	"github.com/kindred-mt/kindred/mt/search"
	"github.com/kindred-mt/kindred/tokenize/inline"
)

// convert is [Translator.translate] for a model without a network. A converter changes words in place, so there is no
// search, and whatever it leaves is copied from the source. texts has the sources with their ICU branches converted.
func (t *Translator) convert(ctx context.Context, sources []source, texts []search.Translation, o search.Options) error {
	return parallel.EachLine(ctx, t.model.Workers(), len(sources), func(i int) {
		r := reader{model: t.model, glossary: o.Glossary, syntax: sources[i].syntax}
		atoms := r.atoms(inline.Segment{Text: texts[i].Text, Tags: texts[i].Tags})
		parts, done := []search.Translation{withoutText(texts[i])}, 0
		for from, to := range sentencesIn(atoms) {
			if from, to = trim(atoms, from, to); slices.ContainsFunc(atoms[from:to], atom.hasWords) {
				parts, done = append(parts, Copied(written(atoms[done:from])), r.convert(atoms[from:to])), to
			}
		}
		texts[i] = r.withBranchChanges(concatenate(append(parts, Copied(written(atoms[done:])))), texts[i])
	})
}

// convert returns the conversion of a sentence.
func (r reader) convert(atoms []atom) search.Translation {
	text, starts := project(atoms, atom.forConverter)
	in := convert.Input{Text: text}
	for i, a := range atoms {
		if a.kind == term {
			in.Keep = append(in.Keep, [2]int{starts[i], starts[i+1]})
		}
	}
	out := r.model.Convert(in)
	if altered := r.alteredQuantities(text, out); altered != nil {
		in.Keep = append(in.Keep, altered...)
		out = r.model.Convert(in)
	}
	t := finished(r.rewritten(atoms, starts, out))
	t.Words = count(atoms, atom.hasWords)
	t.Tokens, t.Confidence, t.Flags = t.Words, math.Exp(min(0, out.LogProb)/float64(t.Words)), r.sourceFlags(atoms)
	return t
}

// forConverter returns the text that a converter reads for an atom. It does not see tags, so they do not separate a word
// from its context. A placeholder becomes a character that is no word.
func (a atom) forConverter() string {
	switch {
	case a.isTag():
		return ""
	case a.kind == term:
		return a.target()
	case a.kind == space:
		return " "
	case a.kind == word:
		return norm.NFC.String(strings.ReplaceAll(a.seen, softHyphen, ""))
	}
	return inline.Marker
}

const softHyphen = "\u00ad"

// alteredQuantities returns the start and end of each quantity of a text, if a conversion has changed the value or the
// unit of any. It reads the numerals of both texts by the source's conventions, since a converter copies them.
func (r reader) alteredQuantities(text string, out convert.Output) (spans [][2]int) {
	if len(out.Changes) == 0 || !strings.ContainsFunc(text, unicode.IsNumber) {
		return nil
	}
	from := quantity.LanguageOf(r.model.From)
	quantities := quantity.Quantities(quantity.Find(text, from))
	if _, kept := quantity.Align(quantities, quantity.Find(out.Text, from.InWordsOf(quantity.LanguageOf(r.model.To)))); kept {
		return nil
	}
	for _, q := range quantities {
		spans = append(spans, [2]int{q[0].Start, q[len(q)-1].End})
	}
	return spans
}

// rewritten applies a conversion to the atoms of its source, which start at the given offsets in the converter's input.
// Apart from its changes, the output differs from that input only in spaces, as when "de abril" becomes "d'abril".
func (r reader) rewritten(atoms []atom, starts []int, out convert.Output) []atom {
	result, escaper := make([]atom, 0, len(atoms)), r.escaper(atoms)
	changes, at := out.Changes, 0
	for first, end := 0, 0; first < len(atoms); first = end {
		a, spaced := atoms[first], at < len(out.Text) && out.Text[at] == ' '
		switch end = first + 1; {
		case starts[first] == starts[end]:
			result = append(result, a)
			continue
		case a.kind == space && !spaced:
			continue
		case a.kind != space && spaced:
			result, at = append(result, plainSpace), at+1
		}
		// The run from first to end grows until it holds all of each change that it touches.
		start, n := at, 0
		for at += starts[end] - starts[first]; n < len(changes) && changes[n].At < at; n++ {
			c := changes[n]
			for at += len(c.To) - len(c.From); at < c.At+len(c.To) && end < len(atoms); end++ {
				at += starts[end+1] - starts[end]
			}
		}
		switch run := atoms[first:end]; {
		case n > 0 && count(run, atom.isTag) <= mostPlacedTags:
			words := wordsOf(out.Text, start, at, changes[:n])
			for i := range words {
				words[i].raw = escaper.Replace(words[i].raw)
			}
			from, to := withTags(atoms, first, end)
			if spaced { // The new space has come after the opening tags.
				from = first
			}
			result, end = append(result[:len(result)-(first-from)], r.withTagsOf(atoms[from:to], words)...), to
		case a.kind == term:
			result = append(result, atom{kind: term, raw: escaper.Replace(a.target())})
		default:
			result = append(result, run...)
		}
		changes = changes[n:]
	}
	return result
}

// withTagsOf projects the tags inside a word or a phrase onto the words that replace it.
func (r reader) withTagsOf(source, words []atom) []atom {
	if !slices.ContainsFunc(source, atom.isTag) {
		return words
	}
	root := elementsOf(source)
	for _, e := range root.within() {
		content := reading(source[e.from:e.to])
		e.hints = hintsIn(content + " " + r.model.Convert(convert.Input{Text: content}).Text)
	}
	return root.place(source, words)
}
