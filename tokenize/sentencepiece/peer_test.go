package sentencepiece

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"slices"
	"testing"

	"github.com/kindred-mt/kindred/internal/shared"
)

// A record is a model that testdata/peer.py trained, and what the library did with it.
type record struct {
	Name             string
	Model            []byte
	Encoded, Decoded []example
}

type example struct {
	Text    []byte
	Pieces  []string
	Decoded string
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func readRecords(t testing.TB, r io.Reader) (records []record) {
	t.Helper()
	if err := json.NewDecoder(r).Decode(&records); err != nil || len(records) == 0 {
		t.Fatalf("%d records: %v", len(records), err)
	}
	return records
}

// stored returns the stored records. Only the first has the large nmt_nfkc map.
func stored(t testing.TB) []record {
	t.Helper()
	return readRecords(t, must(gzip.NewReader(bytes.NewReader(must(os.ReadFile("testdata/reference.json.gz"))))))
}

// check compares our results with the record's, in two tests that share a model.
func (r record) check(t *testing.T) {
	m := must(Parse(r.Model))
	t.Run("encode", func(t *testing.T) {
		t.Parallel()
		for _, e := range r.Encoded {
			if got := m.Encode(string(e.Text)); !slices.Equal(got, e.Pieces) {
				t.Fatalf("Encode(%q)\n got %q\nwant %q", e.Text, got, e.Pieces)
			}
		}
	})
	t.Run("decode", func(t *testing.T) {
		t.Parallel()
		for _, e := range slices.Concat(r.Encoded, r.Decoded) {
			if got := m.Decode(e.Pieces); got != e.Decoded {
				t.Fatalf("Decode(%q)\n got %q\nwant %q", e.Pieces, got, e.Decoded)
			}
		}
	})
}

func TestStoredResults(t *testing.T) {
	for _, r := range stored(t) {
		t.Run(r.Name, r.check)
	}
}

func TestLibraryAgreesOnNTREX(t *testing.T) {
	python := os.Getenv("KINDRED_PYTHON")
	if python == "" {
		t.Skip("set KINDRED_PYTHON to a Python that can import sentencepiece")
	}
	job := struct {
		Train map[string][]string
		Test  []string
	}{Train: map[string][]string{}}
	for _, language := range []string{"en", "de", "ru", "be", "ar", "th", "zh"} {
		lines := shared.Lines(t, "data/ntrex/test."+language+".gz")
		job.Train[language], job.Test = lines[:400], append(job.Test, lines...)
	}
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), python, "-X", "utf8", "testdata/peer.py", "compare")
	cmd.Stdin, cmd.Stderr = bytes.NewReader(must(json.Marshal(job))), &stderr
	output, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v\n%s", err, &stderr)
	}
	for _, r := range readRecords(t, bytes.NewReader(output)) {
		if len(r.Encoded) != len(job.Test) {
			t.Fatalf("%s: the library encoded %d lines of %d", r.Name, len(r.Encoded), len(job.Test))
		}
		t.Logf("%s: %d lines", r.Name, len(r.Encoded))
		t.Run(r.Name, r.check)
	}
}
