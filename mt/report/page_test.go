package report

import (
	"encoding/xml"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
)

// render returns the names of the page's elements and its text, with one space between runs.
func render(t fataler, r interface{ WriteHTML(io.Writer) error }) (elements []string, text string) {
	var html strings.Builder
	if err := r.WriteHTML(&html); err != nil {
		t.Fatal(err)
	}
	decoder := xml.NewDecoder(strings.NewReader(html.String()))
	var words []string
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return elements, strings.Join(words, " ")
		} else if err != nil {
			t.Fatal(err)
		}
		switch token := token.(type) {
		case xml.StartElement:
			elements = append(elements, token.Name.Local)
		case xml.CharData:
			words = append(words, strings.Fields(string(token))...)
		}
	}
}

func TestPageGivesTheFigures(t *testing.T) {
	s := threeTasks()
	s.Systems[1].Weights, s.Systems[1].PathWeights, s.Systems[1].Minutes = 1234567, 1000, 2.5
	_, text := render(t, analyse(t, s))
	for section, want := range map[string]string{
		"means":  "family 8.75 / 28.75 9.00 / 29.00 8.00 / 28.00 9.50 / 29.50",
		"t-test": "family +6.00 -4.50 -1.00 -0.28 0.808 not significant",
		"plot":   "en, bilingual: 14 en, family: 9.5 en 2 tasks",
		"cost":   "family 1,234,567 1,000 2.5",
		"tasks":  "en → de 1,000 10 2 20.00 / 40.00 17.00 / 37.00",
	} {
		if !strings.Contains(text, want) {
			t.Errorf("%s: no %q in %s", section, want, text)
		}
	}
}

func TestNothingIsBestWhenScoresAreTooLow(t *testing.T) {
	for best, want := range map[float64]bool{1.9: false, 2: true} {
		elements, _ := render(t, analyse(t, study(system("a", 1), system("b", best))))
		equal(t, "bold", slices.Contains(elements, "b"), want)
	}
}

func TestNamesStayText(t *testing.T) {
	named := func(name string) *FamilyReport {
		return analyse(t, FamilyStudy{
			Recipe: name, Layer: name, Part: name, Signature: name,
			Tasks:   []Task{{From: name, To: name}},
			Systems: []System{system(name, 3), system(name, 4)},
		})
	}
	const markup = `</title></svg>"'><script>&lt;{{.}}%s`
	wantElements, plainText := render(t, named("NAME"))
	elements, text := render(t, named(markup))
	equal(t, "elements", elements, wantElements)
	equal(t, "text", text, strings.ReplaceAll(plainText, "NAME", markup))
}

func TestChartWrapsOnOneScale(t *testing.T) {
	c := chart{Series: make([]series, 5), Clusters: slices.Repeat([]cluster{{Values: []float64{0, 1, 2, 3, 5}}}, 41), Finest: 1}
	c.Clusters[40].Values = []float64{9, 0, 0, 0, 0}
	panels := c.Panels()
	equal(t, "clusters in each row", each(panels, func(p panel) int { return len(p.Slots) }), []int{14, 14, 13})
	equal(t, "ticks", each(panels[0].Ticks, func(t tick) float64 { return t.Value }), []float64{0, 2, 4, 6, 8, 10})
	equal(t, "height of 5", panels[0].Slots[0].Bars[4].Height, plotHeight/2)
}
