package mt

import (
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/kindred-mt/kindred/internal/atomicfile"
)

// DictionaryFile is the name in an output folder of the word pairs that a method induced.
const DictionaryFile = "dictionary.tsv"

// keepDictionary writes a dictionary beside a job's result.
func keepDictionary(j job, write func(io.Writer) error) error {
	return atomicfile.Write(filepath.Join(filepath.Dir(j.work), DictionaryFile), write)
}

func writeDictionary(j job, dictionary map[string]string) error {
	return keepDictionary(j, func(w io.Writer) error {
		_, err := fmt.Fprintln(w, "standard\tvariety")
		for _, word := range slices.Sorted(maps.Keys(dictionary)) {
			if err == nil {
				_, err = fmt.Fprintf(w, "%s\t%s\n", word, dictionary[word])
			}
		}
		return err
	})
}

// publishDictionary copies out the dictionary beside a stage's result, if there is one.
func (p *pipeline) publishDictionary(result string) error {
	path := filepath.Join(filepath.Dir(result), DictionaryFile)
	if _, err := os.Stat(path); os.IsNotExist(err) {
		return nil
	}
	return p.copyOut(DictionaryFile, path)
}
