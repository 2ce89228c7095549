package adapt

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kindred-mt/kindred/internal/dataset"
	"github.com/kindred-mt/kindred/internal/langcode"
	"github.com/kindred-mt/kindred/internal/list"
	"github.com/kindred-mt/kindred/internal/ranks"
	"github.com/kindred-mt/kindred/mt/adapt/internal/variety"
	"github.com/kindred-mt/kindred/mt/adapt/internal/wordlist"
	"github.com/kindred-mt/kindred/mt/internal/pipeline"
	"github.com/kindred-mt/kindred/mt/internal/stage"
)

// readGuidance reads what the user tells the lexicon: words, sentence pairs, and edits to the dictionary.
func (a *adaptation) readGuidance() (err error) {
	if !a.method.lexicon {
		for _, path := range slices.Concat(a.Words, a.Keep, a.Parallel) {
			a.Progress.Notef("%s is not used by method %s", path, a.method.name)
		}
		return nil
	}
	a.words = wordlist.List{}
	for _, path := range a.Words {
		pairs, err := a.words.ReadWords(path, a.Standard, a.Variety)
		if err := cmp.Or(err, a.checkSides(path, pairs)); err != nil {
			return err
		}
	}
	for _, path := range a.Keep {
		if err := a.words.ReadKept(path); err != nil {
			return err
		}
	}
	for _, name := range a.Parallel {
		pairs, err := pipeline.ReadPairs([]string{name}, a.Standard, a.Variety, a.Progress)
		if err := cmp.Or(err, a.checkSides(name, pairs)); err != nil {
			return err
		}
		if other := variety.FrequenciesOf(pairs.Source).OtherLanguage(a.Standard, a.Variety); other != "" {
			return fmt.Errorf("the sources of %s seem to be in %s (%s); give pairs from the standard, %s", name, langcode.NamesOf(other).English, other, a.Standard)
		}
		a.parallel = a.parallel.Plus(pairs)
	}
	a.edits, err = ranks.Ask(a.Ranks, a.readEdits)
	return err
}

// checkSides reports pairs that do not go from the standard into the variety.
func (a *adaptation) checkSides(name string, pairs dataset.Parallel) error {
	if variety.Swapped(pairs, variety.FrequenciesOf(a.standardText()), variety.FrequenciesOf(a.text)) {
		return fmt.Errorf("the sides of %s seem to be swapped: its %s side is in %s, and its %s side is in %s", name, a.Standard, a.Variety, a.Variety, a.Standard)
	}
	return nil
}

// readEdits returns the entries that follow from the user's edits to the dictionary, in this run and earlier ones.
func (a *adaptation) readEdits() (wordlist.List, error) {
	edits, fresh, err := wordlist.Edits(a.Out)
	if fresh > 0 {
		a.Progress.Notef("words edited in %s: %d", filepath.Join(a.Out, pipeline.DictionaryFile), fresh)
	}
	overridden := slices.DeleteFunc(slices.Sorted(maps.Keys(edits)), func(word string) bool {
		return a.words[word] == nil || slices.Equal(a.words[word], edits[word])
	})
	if len(overridden) > 0 {
		a.Progress.Notef("your edits to the dictionary, which %s keeps, override your lists for: %s", filepath.Join(a.Out, wordlist.EditsFile), list.Some(overridden, 10))
	}
	return edits, err
}

// obeyed returns the user's words with the edits in their place.
func (a *adaptation) obeyed() wordlist.List {
	words := maps.Clone(a.words)
	maps.Copy(words, a.edits)
	return words
}

// uneditedKey returns the key that the model would have without the edits to its dictionary.
func (a *adaptation) uneditedKey() stage.Key {
	if !a.method.lexicon {
		return a.inputsKey
	}
	return stage.Join(a.inputsKey, lexiconRevision, stage.Of(a.words), pipeline.PairsKey(a.parallel))
}

// withEdits returns the key of a model that has the user's edits, given the key that it would have without them. The
// result ends in the given key, by which [adaptation.supersededRecipe] knows it.
func (a *adaptation) withEdits(key stage.Key) stage.Key {
	if len(a.edits) == 0 {
		return key
	}
	return stage.Join(key, stage.Of(a.edits)) + "-" + key
}

// supersededRecipe returns the recipe of the output folder's model, if that was made from the same inputs and settings but
// with other edits. Such a model is replaced without Overwrite.
func (a *adaptation) supersededRecipe() (stage.Key, error) {
	return ranks.Ask(a.Ranks, func() (stage.Key, error) {
		unedited := func(recipe stage.Key) stage.Key { return recipe[strings.LastIndex(string(recipe), "-")+1:] }
		// A model that cannot be read is reported when the run checks whether it is up to date.
		if file, err := a.p.OpenFile(filepath.Join(a.Out, pipeline.ModelFile)); err == nil {
			recipe, wanted := stage.Key(file.Card().Recipe), a.recipes()
			if !slices.Contains(wanted, recipe) && slices.Contains(list.Map(wanted, unedited), unedited(recipe)) {
				return recipe, nil
			}
		}
		return "", nil
	})
}

// saveEdits moves the new edits from the folder's dictionary into its list of edits, so that the dictionary can be replaced.
// It reads them again, since the user may have made more while the run went on.
func (a *adaptation) saveEdits() error {
	edits, err := wordlist.Collect(a.Out)
	if err == nil && a.method.lexicon && stage.Of(edits) != stage.Of(a.edits) {
		a.Progress.Notef("the dictionary was edited during the run; %s has those edits, and the same command again applies them", filepath.Join(a.Out, wordlist.EditsFile))
	}
	return err
}

// HasEdits reports whether the dictionary beside an adaptation's model has been edited since the model was made.
func HasEdits(model string) bool {
	if filepath.Base(model) != pipeline.ModelFile {
		return false
	}
	_, fresh, err := wordlist.Edits(filepath.Dir(model))
	return fresh > 0 || err != nil
}
