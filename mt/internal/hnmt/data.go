package hnmt

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kindred-mt/kindred/internal/corpusfile"
	"github.com/kindred-mt/kindred/internal/dataset"
	"github.com/kindred-mt/kindred/internal/langcode"
	"github.com/kindred-mt/kindred/internal/list"
	"github.com/kindred-mt/kindred/mt/family"
	"github.com/kindred-mt/kindred/mt/internal/pipeline"
	"github.com/kindred-mt/kindred/mt/internal/stage"
	"github.com/kindred-mt/kindred/mt/progress"
)

// FamilyData says which tasks a family learns, and where their languages belong.
type FamilyData struct {
	// Data is a folder of corpora named train.A-B and dev.A-B. Each is two text files, such as train.A-B.A and train.A-B.B,
	// or one file such as train.A-B.tmx. A task with no dev corpus has some pairs held out, if it has at least 500.
	Data           string
	Pairs          []string // such as "en-de"; all of the folder's if empty
	BothDirections bool     // a pair A-B is also the task from B to A
	Tree           string   // a file to use instead of the built-in tree
}

func (o FamilyData) tree() (*family.Tree, error) {
	if o.Tree == "" {
		return family.Builtin(), nil
	}
	return family.ReadFile(o.Tree)
}

// A corpusFolder is a folder of corpora, and the language pairs that were chosen from it, under their canonical codes.
type corpusFolder struct {
	FamilyData
	folder *corpusfile.Folder
	pairs  []langcode.Pair

	onParent bool
	mono     map[string][]string // the paths of the monolingual files that will be read, by language
}

// findMono finds the files named mono.LANG, such as mono.fur and mono.fur.txt.gz, for some languages.
func (c *corpusFolder) findMono(languages []string) {
	c.mono = map[string][]string{}
	for _, name := range c.folder.Besides(nil) {
		if parts := strings.Split(name, "."); len(parts) > 1 && strings.EqualFold(parts[0], "mono") {
			if code := langcode.Spelling(parts[1]); code != "" && slices.Contains(languages, code) {
				c.mono[code] = append(c.mono[code], filepath.Join(c.Data, name))
			}
		}
	}
}

// holdOut sets some pairs aside for validation. On a parent they are chosen by their source, since small corpora are often
// translations of one text, and no task should then train on a line that another holds out.
func (c *corpusFolder) holdOut(text dataset.Dataset) (dataset.Dataset, dataset.Parallel) {
	if !c.onParent {
		return text.HoldOut()
	}
	train, dev := text.Reversed().HoldOut()
	return train.Reversed(), dev.Reversed()
}

func (o FamilyData) open() (*corpusFolder, error) {
	folder, err := corpusfile.OpenFolder(o.Data)
	if err != nil {
		return nil, err
	}
	c := &corpusFolder{FamilyData: o, folder: folder}
	offered := slices.SortedFunc(maps.Keys(c.corpora("train")), comparePairs)
	if len(offered) == 0 {
		return nil, fmt.Errorf("%s has no corpus named like train.en-de.tmx, or like train.en-de.en and train.en-de.de, which kindred corpus split makes; it holds %s", o.Data, folder.Listing(""))
	}
	if len(o.Pairs) == 0 {
		c.pairs = offered
	}
	for _, typed := range o.Pairs {
		pair, ok := readPair(typed, offered)
		if !ok {
			return nil, pipeline.Usage(fmt.Errorf("%s has no training pairs for %s; it has %s", o.Data, typed, joinPairs(offered)))
		}
		c.pairs = append(c.pairs, pair)
	}
	slices.SortFunc(c.pairs, comparePairs)
	c.pairs = slices.Compact(c.pairs)
	for _, pair := range c.pairs {
		if pair.From == pair.To {
			return nil, fmt.Errorf("both sides of %s in %s are the same language, %s", c.corpora("train")[pair][0].Prefix, o.Data, pair.From)
		}
	}
	return c, nil
}

func canonicalPair(p langcode.Pair) langcode.Pair {
	return langcode.Pair{From: langcode.Spelling(p.From), To: langcode.Spelling(p.To)}
}

func comparePairs(a, b langcode.Pair) int { return strings.Compare(a.From+" "+a.To, b.From+" "+b.To) }

func readPair(typed string, offered []langcode.Pair) (langcode.Pair, bool) {
	for reading := range langcode.SplitPair(strings.TrimSpace(typed)) {
		if pair := canonicalPair(reading); slices.Contains(offered, pair) {
			return pair, true
		}
	}
	return langcode.Pair{}, false
}

func joinPairs(pairs []langcode.Pair) string {
	names := make([]string, len(pairs))
	for i, pair := range pairs {
		names[i] = pair.String()
	}
	return list.Some(names, 100)
}

// corpora returns the corpora of one part, such as "dev". A pair has several if the files spell its languages in several
// ways.
func (c *corpusFolder) corpora(part string) map[langcode.Pair][]corpusfile.Corpus {
	found := map[langcode.Pair][]corpusfile.Corpus{}
	for _, one := range c.folder.Corpora {
		if strings.EqualFold(one.Name, part) {
			pair := canonicalPair(one.Pair)
			found[pair] = append(found[pair], one)
		}
	}
	return found
}

// wants reports whether a direction is one of the chosen tasks.
func (c *corpusFolder) wants(pair langcode.Pair) bool {
	return slices.Contains(c.pairs, pair) || c.BothDirections && slices.Contains(c.pairs, pair.Reversed())
}

// readPart calls read on the pairs of one part for each task that has any, and returns the results. If both directions are
// tasks, their pairs are pooled under one of them, and [mirror] later copies them to the other.
func readPart[Text any](c *corpusFolder, part string, read func(langcode.Pair, dataset.Rows) (Text, error)) (_ map[langcode.Pair]Text, err error) {
	pooled, texts := map[langcode.Pair][]dataset.Rows{}, map[langcode.Pair]Text{}
	for _, one := range c.folder.Corpora {
		pair, rows := canonicalPair(one.Pair), c.folder.Rows(one)
		if !strings.EqualFold(one.Name, part) || !c.wants(pair) {
			continue
		}
		if c.BothDirections && pair.From > pair.To {
			pair, rows = pair.Reversed(), dataset.Reversed(rows)
		}
		pooled[pair] = append(pooled[pair], rows)
	}
	for _, pair := range slices.SortedFunc(maps.Keys(pooled), comparePairs) {
		if texts[pair], err = read(pair, dataset.Chain(pooled[pair]...)); err != nil {
			return nil, err
		}
	}
	return texts, nil
}

// read is [readPart] into memory.
func (c *corpusFolder) read(part string) (map[langcode.Pair]dataset.Parallel, error) {
	return readPart(c, part, func(_ langcode.Pair, rows dataset.Rows) (dataset.Parallel, error) { return dataset.Collect(rows) })
}

// mirror adds the reversed direction of each text, if BothDirections is set.
func mirror[Text interface{ Reversed() Text }](c *corpusFolder, texts map[langcode.Pair]Text) {
	if c.BothDirections {
		for pair, text := range maps.Clone(texts) {
			texts[pair.Reversed()] = text.Reversed()
		}
	}
}

// tasks reads the training and validation text, sorted by direction. It reports which tasks it found and which files it
// did not use.
func (c *corpusFolder) tasks(report progress.Func) (tasks []dataset.Task, err error) {
	c.folder.Report = report
	train, err := readPart(c, "train", func(pair langcode.Pair, rows dataset.Rows) (dataset.Dataset, error) {
		return pipeline.ReadDataset(rows, pair.String(), report)
	})
	if err != nil {
		return nil, err
	}
	dev, err := c.read("dev")
	if err != nil {
		return nil, err
	}
	for pair, text := range train {
		if dev[pair].Len() == 0 {
			train[pair], dev[pair] = c.holdOut(text)
		}
	}
	mirror(c, train)
	mirror(c, dev)
	pairs := slices.SortedFunc(maps.Keys(train), comparePairs)
	for _, pair := range pairs {
		tasks = append(tasks, dataset.Task{Pair: pair, Train: train[pair].InMemory, OnDisk: train[pair].OnDisk, Dev: dev[pair]})
	}
	report.Notef("tasks: %s", joinPairs(pairs))
	if unchecked := slices.DeleteFunc(pairs, func(p langcode.Pair) bool { return dev[p].Len() > 0 }); len(unchecked) > 0 {
		report.Notef("no dev corpus, and too few pairs to hold any out: %s", joinPairs(unchecked))
	}
	if unused := c.unused(); len(unused) > 0 {
		report.Notef("not read, as they are not the train.A-B, dev.A-B or test.A-B of a task: %s", list.Some(unused, 12))
	}
	return tasks, nil
}

// unused lists the folder's files that no task reads. It does not list the corpora of language pairs
// that the user chose to leave out.
func (c *corpusFolder) unused() []string {
	trained := c.corpora("train")
	others := c.folder.Besides(slices.DeleteFunc(slices.Clone(c.folder.Corpora), func(one corpusfile.Corpus) bool {
		pair := canonicalPair(one.Pair)
		return !slices.Contains([]string{"train", "dev", "test"}, strings.ToLower(one.Name)) || trained[pair] == nil && !c.wants(pair)
	}))
	mono := slices.Concat(slices.Collect(maps.Values(c.mono))...)
	return slices.DeleteFunc(others, func(name string) bool { return slices.Contains(mono, filepath.Join(c.Data, name)) })
}

func tasksKey(tasks ...dataset.Task) stage.Key {
	var keys []stage.Key
	for _, t := range tasks {
		keys = append(keys, stage.Of(t.Pair), pipeline.DatasetKey(t.Dataset()), pipeline.PairsKey(t.Dev))
	}
	return stage.Join(keys...)
}
