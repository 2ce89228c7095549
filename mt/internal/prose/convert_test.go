package prose

import (
	"slices"
	"strings"
	"testing"

	"github.com/kindred-mt/kindred/internal/decode"
	"github.com/kindred-mt/kindred/internal/list"
	"github.com/kindred-mt/kindred/mt/glossary"
	"github.com/kindred-mt/kindred/mt/internal/chain"
	"github.com/kindred-mt/kindred/mt/internal/convert"
	"github.com/kindred-mt/kindred/mt/model"
	"github.com/kindred-mt/kindred/mt/search"
	"github.com/kindred-mt/kindred/tensor/cpu"
	"github.com/kindred-mt/kindred/tokenize/inline"
)

// converter returns a translator without a network, which has been told all its words.
func converter(t testing.TB) *Translator {
	d := cpu.New(2)
	t.Cleanup(d.Close)
	lexicon := must(convert.Learn(t.Context(), convert.Texts{
		Standard: []string{"og her er det i dag"}, Variety: []string{"og her er det i dag"},
		Words: [][2]string{
			{"jeg", "eg"}, {"ikke", "ikkje"}, {"være", "vere"}, {"søker", "søkjer"}, {"en bok", "ei bok"}, {"landets navn", "namnet på landet"},
			{"navn", "namn"}, {"km", "kg"}, {"millioner", "millionar"}, {"fou", "F&U"},
		},
	}, 1, nil))
	steps := []model.Step{{Converter: lexicon.ToVariety.Encode()}}
	return NewTranslator(must(chain.New(d, model.Direction{From: "nb", To: "nn", Steps: steps}, 0)))
}

// marked returns a translation with each change written as [from>to].
func marked(t search.Translation) string {
	text := t.Text
	for _, c := range slices.Backward(t.Changes) {
		rest, found := strings.CutPrefix(text[c.At:], c.To)
		if !found {
			return "a misplaced change"
		}
		text = text[:c.At] + "[" + c.From + ">" + c.To + "]" + rest
	}
	return text
}

func TestAConverterChangesOnlyWords(t *testing.T) {
	translator, markup := converter(t), search.Options{Markup: true}
	terms := search.Options{Glossary: must(glossary.New(glossary.Term{Source: "i dag", Target: "ikke & jeg"}))}
	memory := search.Options{Markup: true, Memory: func(s inline.Segment) (search.Translation, bool) {
		return Copied(plain("Her er eg no.")), s.Text == "Her er jeg."
	}}
	for _, c := range []struct {
		source, want string
		options      search.Options
	}{
		{"  Jeg er  ikke her.\tJeg er 😀 her.\n\n- ikke", "  [Jeg>Eg] er  [ikke>ikkje] her.\t[Jeg>Eg] er 😀 her.\n\n- [ikke>ikkje]", search.Options{}},
		{"JEG ER IKKE HER", "[JEG>EG] ER [IKKE>IKKJE] HER", search.Options{}},
		{"%s er ikke {jeg} i https://a.no/ikke og jeg_ikke", "%s er [ikke>ikkje] {jeg} i https://a.no/ikke og jeg_ikke", search.Options{}},
		{"Det er ikke 5 km.", "Det er [ikke>ikkje] 5 km.", search.Options{}},
		{"Det er 2,5 millioner.", "Det er 2,5 [millioner>millionar].", search.Options{}},
		{"det er ik\u00adke her", "det er [ikke>ikkje] her", search.Options{}},
		{"jeg {n, plural, one {er ikke} other {jeg #}} ikke", "[jeg>eg] {n, plural, one {er [ikke>ikkje]} other {[jeg>eg] #}} [ikke>ikkje]", search.Options{}},
		{"Jeg er her i dag.", "[Jeg>Eg] er her ikke & jeg.", terms},
		{`<a title="ikke">Jeg</a> er&nbsp;<b>ikke</b> her`, `<a title="ikke">[Jeg>Eg]</a> er&nbsp;<b>[ikke>ikkje]</b> her`, markup},
		{"v&aelig;re &amp; s&oslash;ker fou ik&shy;ke h&shy;er", "[være>vere] &amp; [søker>s&oslash;kjer] [fou>F&amp;U] [ikke>ikkje] h&shy;er", markup},
		{"er <i>en</i> <b>bok</b> her", "er <i>[en bok>ei</i> <b>bok]</b> her", markup},
		{"er landets <b>navn</b> her", "er <b>[landets navn>namnet</b> på landet] her", markup},
		{"Her er <b>jeg</b>. Jeg er her.", "Her er <b>eg</b> no. [Jeg>Eg] er her.", memory},
		{"Jeg er ikke her.", "Eg er ikkje her.", search.Options{Raw: true}},
	} {
		if got := translator.one(t, c.source, c.options); marked(got) != c.want || !c.options.Raw && (got.Confidence <= 0 || got.Confidence > 1) {
			t.Errorf("%q gives %q with confidence %v, want %q", c.source, marked(got), got.Confidence, c.want)
		}
	}
}

func TestAVarietysOwnWordForAMillionIsNoChangeOfValue(t *testing.T) {
	d := cpu.New(1)
	t.Cleanup(d.Close)
	for _, c := range []struct{ variety, million, want string }{
		{"gl", "millóns", "son 2,5 millóns"},
		{"ext", "millonis", "son 2,5 millonis"}, // no table has this word
		{"ext", "billones", "son 2,5 millones"},
	} {
		texts := convert.Texts{Standard: []string{"son"}, Variety: []string{"son"}, Words: [][2]string{{"millones", c.million}}}
		steps := []model.Step{{Converter: must(convert.Learn(t.Context(), texts, 1, nil)).ToVariety.Encode()}}
		translator := NewTranslator(must(chain.New(d, model.Direction{From: "es", To: c.variety, Steps: steps}, 0)))
		if got := translator.one(t, "son 2,5 millones", search.Options{}).Text; got != c.want {
			t.Errorf("with %q for a million: got %q, want %q", c.million, got, c.want)
		}
	}
}

func TestAnElisionKeepsTheTags(t *testing.T) {
	r := reader{model: converter(t).model, syntax: inline.Syntax{Markup: true}}
	atoms := r.atoms(plain("mes de <b>abril</b> l'ostal"))
	_, starts := project(atoms, atom.forConverter)
	out := convert.Output{Text: "mes d'abril lo ostal", Changes: []search.Change{{At: 4, From: "de", To: "d'"}, {At: 12, From: "l'", To: "lo"}}}
	if got := marked(finished(r.rewritten(atoms, starts, out))); got != "mes [de>d']<b>abril</b> [l'>lo] ostal" {
		t.Errorf("got %q", got)
	}
}

func TestChangesAfterANetworkFollowTheUnmasking(t *testing.T) {
	r := reader{model: readerOf(t, tokenizer).model, syntax: inline.Syntax{Markup: true}}
	s := r.passage(plain("word ☃☃ <b>sat</b> mat")).sentences[0]
	h := decode.Hypothesis{Text: "ord 7 satt & mat", WellFormed: true, Changes: []search.Change{{At: 6, From: "sit", To: "satt"}, {At: 13, From: "mot", To: "mat"}}}
	request := s.request()
	request.Check(&h)
	s.elements()[0].hints = []string{"satt"}
	writer{sentence: s}.accept([]decode.Hypothesis{h}, 0)
	if got := marked(writer{sentence: s}.translation(0)); got != "ord ☃☃ <b>[sit>satt]</b> &amp; [mot>mat]" {
		t.Errorf("got %q", got)
	}
}

func FuzzConvert(f *testing.F) {
	translator := converter(f)
	f.Add("Jeg <b>ik</b>ke en <i>bok</i> 5 km {n, plural, other {ikke}} %s&shy;\xff", true)
	f.Fuzz(func(t *testing.T, text string, markup bool) {
		got, syntax := translator.one(t, text, search.Options{Markup: markup}), inline.Syntax{Markup: markup}
		tags := func(text string) []string {
			spans := slices.DeleteFunc(syntax.Scan(text), func(s inline.Span) bool { return s.Kind != inline.Opening && s.Kind != inline.Closing })
			return slices.Sorted(slices.Values(list.Map(spans, func(s inline.Span) string { return text[s.Start:s.End] })))
		}
		if marked(got) == "a misplaced change" || got.Changes == nil && got.Text != text || !slices.Equal(tags(text), tags(got.Text)) {
			t.Errorf("%q gives %q", text, marked(got))
		}
	})
}
