package variety

import (
	"testing"

	"github.com/kindred-mt/kindred/internal/shared"
)

func TestTextInAnotherLanguageIsToldFromAnyVariety(t *testing.T) {
	for _, c := range []struct{ file, variety, standard, want string }{
		{"ntrex/test.de", "nn", "nb", "de"}, {"ntrex/test.nb", "nn", "nb", "nb"}, {"l10n-ru/test.en-ru.ru", "uk", "ru", "ru"}, {"ntrex/test.fi", "qaa", "nb", "fi"},
		{"l10n-nb/test.en-nn.nn", "nn", "nb", ""}, {"ntrex/test.be", "be", "ru", ""}, {"ntrex/test.ti", "ti", "am", ""}, {"ntrex/test.gsw_ZH", "gsw", "de", ""},
		{"flores200/devtest.oc", "oc", "fr", ""}, {"flores200/devtest.vec", "vec", "fr", ""}, {"flores200/devtest.arz", "arz", "ar", ""}, {"ntrex/test.pt", "pt-BR", "pt", ""},
	} {
		lines := shared.Lines(t, "data/"+c.file+".gz")
		if got := FrequenciesOf(lines).OtherLanguage(c.variety, c.standard); got != c.want {
			t.Errorf("%s as %s: got %q, want %q", c.file, c.variety, got, c.want)
		}
		if got := FrequenciesOf(lines[:10]).OtherLanguage(c.variety, c.standard); got != "" {
			t.Errorf("ten lines of %s were judged to be %s", c.file, got)
		}
	}
}
