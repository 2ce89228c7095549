package wordlist

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

func write(t *testing.T, name, text string) {
	t.Helper()
	if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestWordsAsUsersSaveThem(t *testing.T) {
	t.Chdir(t.TempDir())
	const usual = "[[ikke ikkje] [kun kun] [vi me]]"
	for text, want := range map[string]string{
		"kun\nvi\tme\n\nikke\tikkje\tnote\n":                       usual,
		"\ufeffHouse style 2\r\nvi,me\r\n\"ikke\",ikkje\r\nkun,":   usual,
		"Words\nnn;nb\nme;vi\n# a comment\nikkje;ikke\n;kun\n":     usual,
		"variety\tstandard\nme\tvi\nikkje\tikke\nkun\tkun\nme\tvi": usual,
		"en\tein\nen\tei":            "[[en ein] [en ei]]",
		"vi me\nikke ikkje":          `w:1: "vi me" has no translation`,
		"vi\tme\nikke=ikkje":         `w:2: "ikke=ikkje" has no translation`,
		"vi\tme\n\tikkje":            `w:2: "ikkje" translates nothing`,
		"vi\tme\n5 kroner\t6 kroner": "w:2: ",
		"vi\tm\x01e":                 "w:1: ",
		"nb\tnn":                     "w holds no words",
	} {
		write(t, "w", text)
		l := List{}
		_, err := l.ReadWords("w", "nb", "nn")
		if got := fmt.Sprint(l.Entries()); err == nil && got != want || err != nil && !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q gives %s (%v)", text, got, err)
		}
	}
}

func TestAKeptWordHasNoOtherTranslation(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "k", "# names\nDen Norske Bank\nkun, ikke\n\nVi\n")
	l := List{"vi": {{"vi", "me"}}}
	if err := l.ReadKept("k"); err == nil || !strings.HasPrefix(err.Error(), `k:5: "Vi" is to be kept`) || len(l) != 4 {
		t.Errorf("got %v (%v)", l, err)
	}
}

func TestWhatAnEditMeans(t *testing.T) {
	t.Chdir(t.TempDir())
	const header, en, sann = "standard\tvariety\tshare\n", "en\tein\t0.6\nen\tei\t0.4\n", "sann\tsann\t1\n"
	write(t, OriginalFile, header+en+sann)
	for rows, want := range map[string]string{
		"SANN\tSANN\t1\nen\tei\t0,4\nen\tein\t0,6": "[]",
		"en\tei\t0.4\n" + sann:                     "[[en ei]]",
		"en\teit\t0.6\nen\tei\t0.4\n" + sann:       "[[en eit]]",
		en + sann + "kun\tberre\nkun\tbare":        "[[kun berre] [kun bare]]",
		sann:                                       "[[en en]]",
	} {
		write(t, "dictionary.tsv", header+rows)
		if edits, _, err := Edits("."); err != nil || fmt.Sprint(edits.Entries()) != want {
			t.Errorf("%q gives %v (%v), want %s", rows, edits.Entries(), err, want)
		}
	}
}

func FuzzWords(f *testing.F) {
	f.Add("Title\nnn;nb\nme;vi\n;kun\n\"a\nb\";c")
	f.Fuzz(func(t *testing.T, text string) {
		t.Chdir(t.TempDir())
		write(t, "w", text)
		l := List{}
		_, _ = l.ReadWords("w", "nb", "nn")
		for _, entry := range l.Entries() {
			if entry[0] == "" || entry[1] == "" || strings.ContainsAny(entry[0]+entry[1], "\t\n") {
				t.Errorf("got %q", entry)
			}
		}
	})
}
