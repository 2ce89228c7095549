package report

import (
	"errors"
	"fmt"
	"math"
)

// Task is one direction of translation.
type Task struct {
	From       string `json:"from"`
	To         string `json:"to"`
	TrainPairs int    `json:"train_pairs"`
	TestPairs  int    `json:"test_pairs"`
	Similarity int    `json:"similarity"` // the families that the two languages share
}

// Score holds both metrics, each from 0 to 100.
type Score struct {
	BLEU float64 `json:"bleu"`
	ChrF float64 `json:"chrf"`
}

// System is one way of sharing layers, trained and scored.
type System struct {
	Name        string  `json:"name"`
	Weights     int     `json:"weights"`
	PathWeights int     `json:"path_weights"` // the most that one direction uses
	Minutes     float64 `json:"minutes"`      // of training
	Scores      []Score `json:"scores"`       // one for each task
}

// FamilyStudy holds the scores of several systems on the same tasks.
type FamilyStudy struct {
	Recipe    string   `json:"recipe"`
	Layer     string   `json:"layer"`
	Part      string   `json:"part"`      // "test" or "dev"
	Signature string   `json:"signature"` // BLEU's
	Beam      int      `json:"beam"`
	Tasks     []Task   `json:"tasks"`
	Systems   []System `json:"systems"` // the first is the baseline
}

func (s FamilyStudy) check() error {
	if len(s.Tasks) == 0 || len(s.Systems) == 0 {
		return errors.New("a study needs a task and a system")
	}
	for _, system := range s.Systems {
		if len(system.Scores) != len(s.Tasks) {
			return fmt.Errorf("%s has %s for %s", system.Name, counted(len(system.Scores), "score"), counted(len(s.Tasks), "task"))
		}
		if err := checkMinutes(system.Name, system.Minutes); err != nil {
			return err
		}
		for i, score := range system.Scores {
			const perfect = 100 + 1e-9 // BLEU's logarithms can round it to just over 100
			if !within(score.BLEU, perfect) || !within(score.ChrF, perfect) {
				return fmt.Errorf("%s has BLEU %v and chrF %v on %s-%s, but scores run from 0 to 100",
					system.Name, score.BLEU, score.ChrF, s.Tasks[i].From, s.Tasks[i].To)
			}
		}
	}
	return nil
}

func checkMinutes(system string, minutes float64) error {
	if !within(minutes, math.MaxFloat64) {
		return fmt.Errorf("%s cannot have trained for %v minutes", system, minutes)
	}
	return nil
}

// within reports whether x is a number from 0 to most.
func within(x, most float64) bool { return x >= 0 && x <= most }

func bleu(s Score) float64 { return s.BLEU }
func chrF(s Score) float64 { return s.ChrF }

func mean(scores []Score) Score {
	var sum Score
	for _, s := range scores {
		sum.BLEU += s.BLEU
		sum.ChrF += s.ChrF
	}
	n := float64(len(scores))
	return Score{sum.BLEU / n, sum.ChrF / n}
}

// each returns f of every element.
func each[T, U any](elements []T, f func(T) U) []U {
	results := make([]U, len(elements))
	for i, e := range elements {
		results[i] = f(e)
	}
	return results
}
