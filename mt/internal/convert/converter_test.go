package convert

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/kindred-mt/kindred/internal/synthetic"
)

func TestADictionaryKeepsCapitalsSpacingAndWhatItIsToldTo(t *testing.T) {
	c, err := Decode(EncodeDictionary(map[string]string{"ikke": "ikkje", "i": "inni", "ipod": "ipod"}))
	if err != nil {
		t.Fatal(err)
	}
	if got := c.Convert(Input{Text: "ikke Ikke  (IKKE) ikke-ikkes I İ iPod", Keep: [][2]int{{0, 4}}}).Text; got != "ikke Ikkje  (IKKJE) ikkje-ikkes Inni İnni iPod" {
		t.Errorf("got %q", got)
	}
}

func TestAStoredLexiconConvertsAsItDid(t *testing.T) {
	for _, r := range []*Rewriter{norwegian().ToVariety, norwegian().ToStandard} {
		stored, err := Decode(r.Encode())
		if err != nil {
			t.Fatal(err)
		}
		for _, s := range synthetic.Generate(9, 200) {
			in := Input{Text: s.Bokmal + " " + s.Nynorsk + " Ukjenteheter"}
			if got, want := stored.Convert(in), r.Convert(in); got.Text != want.Text || math.Abs(got.LogProb-want.LogProb) > 1e-3 {
				t.Fatalf("got %+v, want %+v", got, want)
			}
		}
	}
}

func TestALexiconLeavesCopiedNamesAndForcedTerms(t *testing.T) {
	texts, _ := generated(func(s synthetic.Sentence) string { return strings.ReplaceAll(s.Bokmal, "k", "ch") })
	r := learn(texts).ToVariety
	for _, c := range []struct {
		in   Input
		want string
	}{
		{Input{Text: "takorukt Makro, d'Makro"}, "tachorucht Makro, d'Makro"},
		{Input{Text: "Mako ikke Rukt ikke Takor", Source: "to Mako ikke Rukt and Takor"}, "Mako ikke Rukt ichche Takor"},
		{Input{Text: "Ikke Makro", Source: "Ikke makro"}, "Ichche Makro"},      // an ordinary word that happens to begin both
		{Input{Text: "Ikke Makro", Source: "Ikke Makro sleeps"}, "Ikke Makro"}, // unless it begins a name
		{Input{Text: "takorukt takorukt", Keep: [][2]int{{9, 12}}}, "tachorucht takorukt"},
	} {
		if got := r.Convert(c.in).Text; got != c.want {
			t.Errorf("%+v: got %q, want %q", c.in, got, c.want)
		}
	}
}

func TestAGuessedWordLowersTheProbability(t *testing.T) {
	known := norwegian().ToVariety.Convert(Input{Text: "ikke"}).LogProb
	guessed := norwegian().ToVariety.Convert(Input{Text: "ikke takorukt"}).LogProb
	if known < -0.2 || guessed > known-0.05 {
		t.Errorf("the log-probability is %v for a sure word, and %v with an unknown one", known, guessed)
	}
}

func FuzzDecode(f *testing.F) {
	lexicon := learn(Texts{Standard: []string{"en katt", "en hund"}, Variety: []string{"ein katt", "ein hund"}})
	f.Add(lexicon.ToVariety.Encode())
	f.Add(EncodeDictionary(map[string]string{"en": "ein"}))
	f.Add([]byte(`{"lexicon":{"from":{"tokens":[""],"counts":[1],"capitalised":[false]},"table":{"sources":["en"],"sizes":[0]}}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		if c, err := Decode(data); err == nil {
			if text := c.Convert(Input{Text: "En katt, 1 fugl", Source: "En"}).Text; strings.ContainsAny(text, "\r\n") {
				t.Errorf("got %q", text)
			}
		}
	})
}

func TestCliticsAreTokensOfTheirOwn(t *testing.T) {
	var lines []string
	for _, word := range []string{"arbre", "ostal", "aiga", "escòla", "ora"} {
		lines = append(lines, slices.Repeat([]string{word + " l'" + word + " " + word + "'s 'n aujourd'hui"}, 3)...)
	}
	var got []string
	for _, s := range learnClitics(lines).split("L’univèrs ora's ‘n 'aiga' aujourd'hui") {
		got = append(got, s.token)
	}
	if want := []string{"l'", "univèrs", "ora", "'s", "'n", "'", "aiga", "'", "aujourd'hui"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
