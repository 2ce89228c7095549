package corpus

import (
	"bufio"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxLine is the longest line that is read, in bytes.
const MaxLine = 16 << 20

// Decode returns the UTF-8 text in r, without compression or byte-order mark.
func Decode(r io.Reader) (io.Reader, error) {
	buffered := bufio.NewReader(r)
	if first, _ := buffered.Peek(1); string(first) == "\n" || len(first) > 0 && first[0] >= ' ' && first[0] < utf8.RuneSelf {
		return buffered, nil // to look further would stall a pipe whose first line is short
	}
	r = buffered
	if magic, _ := buffered.Peek(2); string(magic) == "\x1f\x8b" {
		var err error
		if r, err = gzip.NewReader(buffered); err != nil {
			return nil, err
		}
	}
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop)), nil
}

// Lines yields the lines of r as they arrive, and then at most one error, which begins with name.
func Lines(r io.Reader, name string) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		text, err := Decode(r)
		if err != nil {
			yield("", fmt.Errorf("%s: %w", name, err))
			return
		}
		scanner, number := bufio.NewScanner(text), 1
		scanner.Buffer(nil, MaxLine)
		// After a failed read the scanner still offers what it holds, which may be half a line.
		for ; scanner.Scan() && scanner.Err() == nil; number++ {
			// Files joined with cat have a mark at the start of each part.
			line := strings.TrimPrefix(scanner.Text(), "\ufeff")
			if err = checkLine(line, number); err != nil {
				break
			}
			if !yield(line, nil) {
				return
			}
		}
		if err == nil {
			err = scanner.Err()
		}
		if errors.Is(err, bufio.ErrTooLong) {
			err = fmt.Errorf("the line is longer than %d MiB", MaxLine>>20)
		}
		if err != nil {
			yield("", fmt.Errorf("%s:%d: %w", name, number, err))
		}
	}
}

func checkLine(line string, number int) error {
	if !utf8.ValidString(line) {
		return errors.New("invalid UTF-8; save the file as UTF-8")
	}
	if number == 1 && strings.HasSuffix(line, "\x00") || number == 2 && strings.HasPrefix(line, "\x00") {
		return errors.New("a NUL byte beside the first line end, as in UTF-16 without a byte-order mark; save the file as UTF-8")
	}
	return nil
}

// ReadAll returns all the lines of r. Errors begin with name.
func ReadAll(r io.Reader, name string) (lines []string, err error) {
	for line, err := range Lines(r, name) {
		if err != nil {
			return nil, err
		}
		lines = append(lines, line)
	}
	return lines, nil
}

// ReadFile returns all the lines of a file.
func ReadFile(path string) ([]string, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return ReadAll(file, path)
}

// ReadText returns the lines of a file that are not blank, trimmed. A file without any is an error.
func ReadText(path string) ([]string, error) {
	lines, err := ReadFile(path)
	if err != nil {
		return nil, err
	}
	text := lines[:0]
	for _, line := range lines {
		if line = strings.TrimSpace(line); line != "" {
			text = append(text, line)
		}
	}
	if len(text) == 0 {
		return nil, fmt.Errorf("%s holds no text", path)
	}
	return text, nil
}
