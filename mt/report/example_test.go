package report_test

import (
	"log"
	"os"
	"slices"

	"github.com/kindred-mt/kindred/mt/report"
)

func ExampleFamilyStudy_Analyse() {
	r, err := report.FamilyStudy{
		Tasks: []report.Task{{From: "en", To: "nb", TrainPairs: 12000}, {From: "en", To: "nn", TrainPairs: 1500}},
		Systems: []report.System{
			{Name: "bilingual", Weights: 8000000, Minutes: 10, Scores: []report.Score{{BLEU: 30, ChrF: 55}, {BLEU: 10, ChrF: 35}}},
			{Name: "family", Weights: 5000000, Minutes: 9.5, Scores: []report.Score{{BLEU: 31, ChrF: 56}, {BLEU: 13, ChrF: 40}}},
		},
	}.Analyse()
	if err != nil {
		log.Fatal(err)
	}
	if err := r.WriteText(os.Stdout); err != nil {
		log.Fatal(err)
	}
	// Output:
	// system     BLEU   chrF   BLEU: all tasks  1 poor  1 rich  weights    minutes
	// bilingual  20.00  45.00  20.00            10.00   30.00   8,000,000  10.0
	// family     22.00  48.00  22.00            13.00   31.00   5,000,000  9.5
	//
	// The first two figures are means over source languages.
	// By mean BLEU and by chrF, the order is family > bilingual.
	// Over tasks, family is 2.00 BLEU above bilingual: not significant (p = 0.295).
}

func ExampleOfVarieties() {
	lines := func(line string) []string { return slices.Repeat([]string{line}, 50) }
	r, err := report.OfVarieties(report.VarietyStudy{
		From: "en", Standard: "nb",
		Varieties: []report.Variety{{
			Language: "nn", Sources: lines("I am not coming home today."), References: lines("Eg kjem ikkje heim i dag."),
			Samples: []report.Sample{{
				Text: lines("Eg veit ikkje."),
				Systems: []report.VarietySystem{
					{Name: "parent", Outputs: lines("Jeg kommer ikke hjem i dag.")},
					{Name: "adapted", Outputs: lines("Eg kjem ikkje heim i dag.")},
				},
			}},
		}},
	})
	if err != nil {
		log.Fatal(err)
	}
	if err := r.WriteText(os.Stdout); err != nil {
		log.Fatal(err)
	}
	// Output:
	// system   nn, 50 lines
	// parent     9.19  /  36.63
	// adapted  100.00▲ / 100.00▲
	//
	// Each score is BLEU / chrF. ▲ and ▼ are significantly above and below the column's baseline, parent.
	// In nn with 50 lines of text, adapted has the best BLEU, 100.00: 90.81 above parent (significant, p < 0.001).
}
