package marian

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A folder is a model's files.
type folder string

func (f folder) path(name string) string { return filepath.Join(string(f), name) }

// errorf returns an error about one of the files.
func (f folder) errorf(name, format string, args ...any) error {
	return fmt.Errorf("%s: %w", f.path(name), fmt.Errorf(format, args...))
}

// The most bytes of a file of weights, and of any other.
const mostWeights, mostText = 16 << 30, 16 << 20

func (f folder) read(name string, most int64) ([]byte, error) {
	info, err := os.Stat(f.path(name))
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, f.errorf(name, "not a file")
	case info.Size() > most:
		return nil, f.errorf(name, "at %d MiB it is too large for this model, which can use at most %d", info.Size()>>20, most>>20)
	}
	data, err := os.ReadFile(f.path(name))
	if strings.HasPrefix(string(data[:min(len(data), 64)]), "version https://git-lfs") {
		return nil, f.errorf(name, "a Git LFS pointer, and not the file itself; run git lfs pull")
	}
	return data, err
}

// text returns a file in UTF-8, without its byte-order mark.
func (f folder) text(name string) ([]byte, error) {
	data, err := f.read(name, mostText)
	if err != nil {
		return nil, err
	}
	if data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data); err != nil {
		return nil, f.errorf(name, "%w", err)
	}
	return data, nil
}

// readJSON sets the fields of value that a file has.
func readJSON[T any](f folder, name string, value *T) error {
	data, err := f.text(name)
	if err != nil {
		return err
	}
	if !utf8.Valid(data) {
		return f.errorf(name, "not text in UTF-8")
	}
	if err := json.Unmarshal(data, value); err != nil {
		return f.errorf(name, "%w", err)
	}
	return nil
}

var (
	frontMatter  = regexp.MustCompile(`(?s)^\s*---[ \t]*[\r\n](.*?[\r\n])---`)
	licenceEntry = regexp.MustCompile(`(?:^|[\r\n])license:(?:\s*-)?[ \t]*([^\r\n#]*)`) // a value, or the first of a list
)

// licence returns what the front matter of the model's card says, if it has any.
func (f folder) licence() string {
	card, _ := f.text(cardFile)
	if matter := frontMatter.FindSubmatch(card); matter != nil {
		if entry := licenceEntry.FindSubmatch(matter[1]); entry != nil {
			return strings.Trim(string(entry[1]), " \t\"'[]")
		}
	}
	return ""
}
