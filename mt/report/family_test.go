package report

import (
	"encoding/json"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// system has the given BLEU scores, and a chrF of 20 more.
func system(name string, scores ...float64) System {
	return System{Name: name, Scores: each(scores, func(x float64) Score { return Score{x, x + 20} })}
}

// study has as many tasks, all alike, as its systems have scores.
func study(systems ...System) FamilyStudy {
	return FamilyStudy{Tasks: slices.Repeat([]Task{{From: "en", To: "de"}}, len(systems[0].Scores)), Systems: systems}
}

// threeTasks has a system that leads over source languages and another that leads over tasks.
func threeTasks() FamilyStudy {
	return FamilyStudy{
		Part:    "test",
		Tasks:   []Task{{"es", "ca", 499, 10, 10}, {"en", "de", 1000, 10, 2}, {"en", "ca", 500, 10, 2}},
		Systems: []System{system("bilingual", 2, 20, 8), system("family", 8, 17, 2)},
	}
}

type fataler interface{ Fatal(...any) }

func analyse(t fataler, s FamilyStudy) *FamilyReport {
	r, err := s.Analyse()
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

func TestMeansAndGroups(t *testing.T) {
	r := analyse(t, threeTasks())
	fromEn, fromEs := []Score{{14, 34}, {9.5, 29.5}}, []Score{{2, 22}, {8, 28}}
	intoCa, intoDe := []Score{{5, 25}, {5, 25}}, []Score{{20, 40}, {17, 37}}

	equal(t, "baseline", r.Systems[0], Summary{Name: "bilingual", Mean: Score{8, 28}, TaskMean: Score{10, 30}})
	equal(t, "family's means", []Score{r.Systems[1].Mean, r.Systems[1].TaskMean}, []Score{{8.75, 28.75}, {9, 29}})
	equal(t, "order", r.Order, []string{"family", "bilingual"})
	equal(t, "by resources", r.ByResources, []Group{{"poor", 1, fromEs}, {"rich", 2, fromEn}})
	equal(t, "by source", r.BySource, []Group{{"en", 2, fromEn}, {"es", 1, fromEs}})
	equal(t, "by target", r.ByTarget, []Group{{"ca", 2, intoCa}, {"de", 1, intoDe}})
	equal(t, "by size", r.BySize, []Group{{"499–500", 2, intoCa}, {"1,000", 1, intoDe}})
	equal(t, "by similarity", r.BySimilarity, []Group{{"2", 2, fromEn}, {"10", 1, fromEs}})
}

func TestSizeBins(t *testing.T) {
	for want, sizes := range map[string][]int{
		"7":                      {7, 7},
		"0 100":                  {0, 100},
		"1,500 12,000":           {12000, 1500, 1500},
		"1 2–3 4 8 16 32 64–128": {1, 2, 3, 4, 8, 16, 32, 64, 128},
	} {
		s := FamilyStudy{Tasks: each(sizes, func(n int) Task { return Task{TrainPairs: n} })}
		equal(t, "labels", strings.Join(each(s.bySize(), func(g Group) string { return g.Label }), " "), want)
	}
}

func TestNoGroupOfPoorTasksWhenSizesAreAlike(t *testing.T) {
	equal(t, "by resources", analyse(t, study(system("a", 1, 3))).ByResources, []Group{{"rich", 2, []Score{{2, 22}}}})
}

func TestHistogram(t *testing.T) {
	equal(t, "scores on edges", study(system("a", 0, 0.3, 0.4), system("b", 0.05, 0.1, 0.19)).histogram(),
		[]Bin{{0, 0.1, []int{1, 1}}, {0.1, 0.2, []int{0, 2}}, {0.2, 0.3, []int{0, 0}}, {0.3, 0.4, []int{2, 0}}})
	equal(t, "all zero", study(system("a", 0, 0)).histogram(), []Bin{{0, 0.1, []int{2}}})

	perfect := study(System{Scores: []Score{{100.00000000000004, 100}}})
	equal(t, "a perfect score", analyse(t, perfect).Histogram[9:], []Bin{{90, 100, []int{1}}})
}

func TestFindings(t *testing.T) {
	for _, c := range []struct {
		study FamilyStudy
		want  []string
	}{
		{study(system("a", 2, 2), system("b", 3, 5), system("c", 12, 12.5), system("d", 1, 3)), []string{
			"By mean BLEU and by chrF, the order is c > b > a = d.",
			"Over tasks, b is 2.00 BLEU above a: not significant (p = 0.295).",
			"Over tasks, c is 10.25 BLEU above a: significant (p = 0.016).",
			"Over tasks, d is level with a: not significant (p = 1.000).",
		}},
		{study(system("a", 1, 2.9), system("b", 0, 1.9)), []string{
			"The scores are too low to rank: no system reaches a mean BLEU of 2.",
			"b is 1.00 BLEU below a on every task, which leaves no spread for a t-test.",
		}},
		{study(system("a", 2), System{Name: "b", Scores: []Score{{1, 50}}}), []string{
			"By mean BLEU, the order is a > b. By chrF, it is b > a.",
			"One task is too few for a t-test, so no difference is shown to be significant.",
		}},
		{study(system("a", 5)), []string{"There is one system, and so nothing to compare."}},
	} {
		equal(t, "findings", analyse(t, c.study).Findings, c.want)
	}
}

func TestJSON(t *testing.T) {
	data, err := json.Marshal(analyse(t, study(system("a", 2), system("b", 5))))
	if err != nil {
		t.Fatal(err)
	}
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(data, &fields); err != nil {
		t.Fatal(err)
	}
	equal(t, "keys", strings.Join(slices.Sorted(maps.Keys(fields)), " "),
		"by_resources by_similarity by_size by_source by_target findings histogram order study systems too_low_to_rank")
	if want := `"against_baseline":{"mean_difference":3,"t":null,"p":null,"significant":false}`; !strings.Contains(string(data), want) {
		t.Errorf("no %s in %s", want, data)
	}
}

func TestBadStudiesAreRefused(t *testing.T) {
	for want, spoil := range map[string]func(*FamilyStudy){
		"needs a task":                     func(s *FamilyStudy) { s.Tasks = nil },
		"and a system":                     func(s *FamilyStudy) { s.Systems = nil },
		"family has 1 score for 3 tasks":   func(s *FamilyStudy) { s.Systems[1] = system("family", 1) },
		"BLEU NaN and chrF 37 on en-de":    func(s *FamilyStudy) { s.Systems[1].Scores[1].BLEU = math.NaN() },
		"chrF 101 on es-ca":                func(s *FamilyStudy) { s.Systems[0].Scores[0].ChrF = 101 },
		"BLEU -1":                          func(s *FamilyStudy) { s.Systems[0].Scores[0].BLEU = -1 },
		"cannot have trained for +Inf min": func(s *FamilyStudy) { s.Systems[0].Minutes = math.Inf(1) },
	} {
		s := threeTasks()
		spoil(&s)
		if _, err := s.Analyse(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
