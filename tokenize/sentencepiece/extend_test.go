package sentencepiece

import (
	"slices"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"
)

func TestExtendAddsMissingLettersAndFrequentPieces(t *testing.T) {
	const line = "ꙮꙮѯ ѯꙮ"
	for _, r := range stored(t) {
		old := must(Parse(r.Model))
		file, added, err := Extend(r.Model, append(slices.Repeat([]string{line}, 9), "ѱѱ"), 60)
		if err != nil {
			t.Fatalf("%s: %v", r.Name, err)
		}
		m := must(Parse(file))
		if got := m.Encode(line); len(got) > 4 || m.Decode(got) != m.Decode(m.Split(old.normaliser.apply(line))) || !slices.Contains(added, "ꙮ") {
			t.Errorf("%s: the frequent line is cut into %q, after adding %q", r.Name, got, added)
		}
		if !slices.Contains(added, "ѱ") || slices.Contains(added, "ѱѱ") {
			t.Errorf("%s: a rare word added %q", r.Name, added)
		}
		isAdded := func(piece string) bool { return slices.Contains(added, piece) }
		for _, e := range r.Encoded {
			if got := m.Encode(string(e.Text)); !slices.Equal(got, e.Pieces) && !slices.ContainsFunc(got, isAdded) {
				t.Fatalf("%s: other text is now cut into %q, and was %q", r.Name, got, e.Pieces)
			}
		}
	}
}

func TestExtendDropsTheSelfTest(t *testing.T) {
	file := stored(t)[1].Model
	tested := protowire.AppendString(protowire.AppendTag(slices.Clone(file), 4, protowire.BytesType), "samples")
	if got, _, err := Extend(tested, nil, 10); err != nil || !slices.Equal(got, file) {
		t.Errorf("%d bytes became %d (%v)", len(file), len(got), err)
	}
}
