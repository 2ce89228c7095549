package study

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kindred-mt/kindred/mt/family"
	"github.com/kindred-mt/kindred/mt/internal/mttest"
	"github.com/kindred-mt/kindred/mt/progress"
)

func TestAStudyTrainsEachSharingOnceAndReportsIt(t *testing.T) {
	for _, paper := range []bool{false, true} {
		o := mttest.ToyFamily(t, "en-de en-nl en-fi de-nl")
		o.Paper = paper
		var trained []string
		o.Progress = func(e progress.Event) {
			if e.Train != nil {
				trained = append(trained, e.Stage)
			}
		}
		study := FamilyOptions{Run: o.Run, FamilyData: o.FamilyData, FamilyRecipe: o.FamilyRecipe, Part: "dev", Beam: 1}
		result, err := Family(t.Context(), study)
		mttest.Must(t, err)
		want := "de-nl en-de en-fi en-nl trunk one-to-many many-to-one one-to-one family"
		if paper {
			want = strings.Replace(want, "trunk ", "", 1)
		}
		if got := strings.Join(slices.Compact(trained), " "); got != want {
			t.Errorf("trained %s, want %s", got, want)
		}
		for sharing, want := range map[family.Sharing]string{
			family.Bilingual: "12+12", family.OneToMany: "3+9", family.ManyToOne: "6+3", family.OneToOne: "3+3", family.AlongTree: "4+6",
		} {
			if got := mttest.LayersIn(t, filepath.Join(o.Out, string(sharing))); got != want {
				t.Errorf("%s has %s layers, want %s", sharing, got, want)
			}
		}
		if s := result.Study; len(s.Systems) != 5 || len(s.Tasks) != 4 || s.Tasks[0].Similarity != 1 || s.Tasks[2].Similarity != 0 || s.Systems[4].Minutes <= 0 {
			t.Errorf("got %+v", s)
		}
		first, err := os.ReadFile(filepath.Join(o.Out, reportJSON))
		mttest.Must(t, err)
		trained = nil
		_, err = Family(t.Context(), study)
		mttest.Must(t, err)
		if second, _ := os.ReadFile(filepath.Join(o.Out, reportJSON)); trained != nil || !bytes.Equal(first, second) {
			t.Errorf("the second run trained %v, or gave another report", trained)
		}
	}
}

func TestAStudyOnAParentGivesEachSharingTheSameSteps(t *testing.T) {
	o := mttest.ToyFamilyOnParent(t, "en-es en-pt")
	o.Training.Steps = 10
	result, err := Family(t.Context(), FamilyOptions{Run: o.Run, FamilyData: o.FamilyData, FamilyRecipe: o.FamilyRecipe, Part: "dev", Beam: 1})
	mttest.Must(t, err)
	var names []string
	for _, s := range result.Study.Systems {
		names = append(names, s.Name)
		if history := mttest.OpenModel(t, filepath.Join(o.Out, s.Name, "model.kin")).Card.History; len(history) != 1 || history[0].Steps != 10 || s.Minutes <= 0 {
			t.Errorf("%s took %v minutes for %+v", s.Name, s.Minutes, history)
		}
	}
	if got, want := strings.Join(names, " "), "bilingual one-to-many one-to-one family"; got != want {
		t.Errorf("compared %s, want %s", got, want)
	}
}
