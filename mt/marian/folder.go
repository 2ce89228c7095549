package marian

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/kindred-mt/kindred/mt/corpus"
)

// A folder is a model's files.
type folder string

func (f folder) path(name string) string { return filepath.Join(string(f), name) }

// errorf returns an error about one of the files.
func (f folder) errorf(name, format string, args ...any) error {
	return fmt.Errorf("%s: %w", f.path(name), fmt.Errorf(format, args...))
}

// The most bytes of a file of weights, and of any other.
const mostWeights, mostText = 16 << 30, 64 << 20

func (f folder) read(name string, most int64) ([]byte, error) {
	info, err := os.Stat(f.path(name))
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular() || info.Size() > most:
		return nil, f.errorf(name, "not a file of at most %d MiB", most>>20)
	}
	data, err := os.ReadFile(f.path(name))
	if strings.HasPrefix(string(data[:min(len(data), 64)]), "version https://git-lfs") {
		return nil, f.errorf(name, "a Git LFS pointer, and not the file itself; run git lfs pull")
	}
	return data, err
}

func (f folder) text(name string) ([]string, error) {
	data, err := f.read(name, mostText)
	if err != nil {
		return nil, err
	}
	return corpus.ReadAll(bytes.NewReader(data), f.path(name))
}

// readJSON sets the fields of value that a file has.
func readJSON[T any](f folder, name string, value *T) error {
	lines, err := f.text(name)
	if err != nil {
		return err
	}
	if err := json.Unmarshal([]byte(strings.Join(lines, "\n")), value); err != nil {
		return f.errorf(name, "%w", err)
	}
	return nil
}

// licence returns what the front matter of the model's card says, if it has any.
func (f folder) licence() string {
	lines, _ := f.text(cardFile)
	for i, line := range lines {
		if isFence := strings.TrimSpace(line) == "---"; isFence != (i == 0) {
			break
		}
		if value, ok := strings.CutPrefix(line, "license:"); ok {
			return strings.Trim(value, " \t\"'")
		}
	}
	return ""
}
