package variety

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/kindred-mt/kindred/mt/corpus"
	"github.com/kindred-mt/kindred/tokenize"
)

// A Transliteration writes text in another script. Nil leaves text as it is.
type Transliteration struct {
	table    map[string]string
	replacer *strings.Replacer
}

// The most rules of a table, and the most characters on either side of one.
const mostRules, longestRule = 100_000, 32

// ReadTransliteration reads a table from a file, as [ParseTransliteration] does.
func ReadTransliteration(path string) (*Transliteration, error) {
	lines, err := corpus.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return ParseTransliteration(path, lines)
}

// ParseTransliteration reads lines that each have some letters and what to write for them, parted by a tab, a comma,
// a semicolon or spaces. Letters alone are dropped, and # begins a comment line. A rule for small letters holds for capitals too.
func ParseTransliteration(name string, lines []string) (*Transliteration, error) {
	table := map[string]string{}
	for i, line := range lines {
		fields := strings.FieldsFunc(norm.NFC.String(line), func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`,;"`, r) })
		if len(fields) == 0 || strings.HasPrefix(fields[0], "#") {
			continue
		}
		from, to := fields[0], strings.Join(fields[1:], " ")
		switch old, twice := table[from]; {
		case len(table) == 0 && utf8.RuneCountInString(from) > 3: // a title, such as "from,to"
			continue
		case len(fields) > 2 || max(utf8.RuneCountInString(from), utf8.RuneCountInString(to)) > longestRule:
			return nil, fmt.Errorf("%s:%d: a rule is some letters and what to write for them, each at most %d long", name, i+1, longestRule)
		case twice && old != to:
			return nil, fmt.Errorf("%s:%d: %s is written as both %q and %q", name, i+1, from, old, to)
		case len(table) == mostRules:
			return nil, fmt.Errorf("%s has more than %d rules", name, mostRules)
		}
		table[from] = to
	}
	if len(table) == 0 {
		return nil, fmt.Errorf("%s has no rule", name)
	}
	return newTransliteration(table), nil
}

func newTransliteration(given map[string]string) *Transliteration {
	table := maps.Clone(given)
	for _, from := range slices.Sorted(maps.Keys(given)) {
		small, to := strings.ToLower(from), strings.ToLower(given[from])
		for _, rule := range [][2]string{{small, to}, {tokenize.CasedLike("A", small), tokenize.CasedLike("A", to)}, {strings.ToUpper(small), strings.ToUpper(to)}} {
			if _, has := table[rule[0]]; !has {
				table[rule[0]] = rule[1]
			}
		}
	}
	var rules []string
	for _, from := range slices.SortedFunc(maps.Keys(table), func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) }) {
		rules = append(rules, from, table[from])
	}
	return &Transliteration{table, strings.NewReplacer(rules...)}
}

// Line applies, at each place of a line, the longest rule that fits.
func (t *Transliteration) Line(line string) string {
	if t == nil {
		return line
	}
	return t.replacer.Replace(norm.NFC.String(line))
}

// Lines is [Transliteration.Line] for each line.
func (t *Transliteration) Lines(lines []string) []string {
	written := make([]string, len(lines))
	for i, line := range lines {
		written[i] = t.Line(line)
	}
	return written
}

// MarshalJSON returns the rules.
func (t *Transliteration) MarshalJSON() ([]byte, error) { return json.Marshal(t.table) }
