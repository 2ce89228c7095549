package main

import (
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"os"

	"github.com/kindred-mt/kindred/internal/atomicfile"
	"github.com/kindred-mt/kindred/mt/corpus"
)

// inputName is how messages refer to a path, where "" and "-" are standard input.
func inputName(path string) string {
	if path == "" || path == "-" {
		return "standard input"
	}
	return path
}

func (e *env) open(path string) (io.ReadCloser, error) {
	if path == "" || path == "-" {
		return io.NopCloser(e.in), nil
	}
	return os.Open(path)
}

// lines yields the lines of a file or of standard input.
func (e *env) lines(path string) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		file, err := e.open(path)
		if err != nil {
			yield("", err)
			return
		}
		defer file.Close()
		corpus.Lines(file, inputName(path))(yield)
	}
}

func (e *env) readLines(path string) ([]string, error) {
	file, err := e.open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return corpus.ReadAll(file, inputName(path))
}

// write has fill write a whole file, or standard output if path is "" or "-".
func (e *env) write(path string, fill func(io.Writer) error) error {
	if path == "" || path == "-" {
		return fill(e.out)
	}
	return atomicfile.Write(path, fill)
}

func printJSON[T any](w io.Writer, value T) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// parseText hands a parser the decoded text of a file, and puts the file's name on its errors.
func parseText[T any](e *env, path string, parse func(io.Reader) (T, error)) (result T, err error) {
	file, err := e.open(path)
	if err != nil {
		return result, err
	}
	defer file.Close()
	text, err := corpus.Decode(file)
	if err == nil {
		result, err = parse(text)
	}
	if err != nil {
		err = fmt.Errorf("%s: %w", inputName(path), err)
	}
	return result, err
}
