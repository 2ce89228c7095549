package tokenize

import (
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

var codesFiles = map[string]string{ // as read: as written
	"#version: 0.2\n":                         "#version: 0.2\n",
	"\r\n#version: 0.2\r\na b\r\n\r\n \nab c": "#version: 0.2\na b\nab c\n",
	"a b\nab </w>\n":                          "#version: 0.1\na b\nab </w>\n",
	"a b 7\r\n1 2 0\r\n":                      "#version: 0.2\na b\n1 2\n",
	"#version: 0.2\n# #\n#version: 0.1\n":     "#version: 0.2\n# #\n#version: 0.1\n",
	"#version: 0.2\n\u2028 \u0085\n\t \r \n":  "#version: 0.2\n\u2028 \u0085\n\t \r \n",
}

func TestCodesFiles(t *testing.T) {
	for file, want := range codesFiles {
		if got := fileOf(codesOf(file)); got != want {
			t.Errorf("%q: wrote %q, want %q", file, got, want)
		}
	}
	if n := codesOf("a " + strings.Repeat("b", 1<<17)).Len(); n != 1 {
		t.Errorf("a long line gave %d merges", n)
	}
}

func TestReadCodesRefuses(t *testing.T) {
	for file, want := range map[string]string{
		"\n":                       "empty",
		"#version: 0.2 byte\na b":  "line 1: byte-level",
		"#version: 0.3\n":          `line 1: unknown version "0.3"`,
		"#version: 0.2\n\na b c\n": "line 3: want two symbols, got",
		"a\n":                      "line 1: want two symbols, got",
		"a b 1\nc d\n":             "line 2: want two symbols and a count",
		"a b c\n":                  "line 1: want two symbols and a count",
	} {
		_, err := ReadCodes(strings.NewReader(file))
		wantError(t, file, err, want)
	}
	if _, err := ReadCodes(iotest.ErrReader(io.ErrClosedPipe)); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("a failed read gave %v", err)
	}
}

func TestWriteToRefusesWhatCannotBeReadBack(t *testing.T) {
	for _, word := range []string{"a b", "a\nb"} {
		_, err := Learn(Counts{word: 2}, 5).WriteTo(io.Discard)
		wantError(t, word, err, "a space or a line feed")
	}
}

func FuzzReadCodes(f *testing.F) {
	for file := range codesFiles {
		f.Add(file, "abc ab</w>")
	}
	f.Fuzz(func(t *testing.T, file, line string) {
		codes, err := ReadCodes(strings.NewReader(file))
		if err != nil {
			return
		}
		again := codesOf(fileOf(codes))
		if !slices.Equal(again.merges, codes.merges) || again.Segment(line) != codes.Segment(line) {
			t.Errorf("%q was read back as %q", codes.merges, again.merges)
		}
	})
}
