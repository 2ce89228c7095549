package model

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/kindred-mt/kindred/mt/family"
)

// ErrDirection reports that a model lacks the direction that was asked for, or has several that fit.
var ErrDirection = errors.New("no such direction")

type directionError struct{ error }

func (directionError) Is(target error) bool { return target == ErrDirection }

// asksFor reports whether a code, as a user typed it or left it out, admits a language.
func asksFor(typed, language string) bool {
	return typed == "" || strings.EqualFold(typed, language) || family.Spelling(typed) == family.Spelling(language)
}

// choose finds the one direction that the codes admit. Its errors are to follow the model's name.
func choose(plans []Plan, from, to string) (chosen way, err error) {
	for w := range ways(plans, family.Spelling(from), family.Spelling(to)) {
		if chosen.Plan != nil {
			return way{}, fmt.Errorf("translates %s; name the source and the target", Directions(plans))
		}
		chosen = w
	}
	if chosen.Plan == nil {
		return way{}, fmt.Errorf("translates %s%s", Directions(plans), notAsAsked(from, to))
	}
	return chosen, nil
}

func notAsAsked(from, to string) string {
	switch {
	case from == "":
		return ", and not into " + to
	case to == "":
		return ", and not from " + from
	}
	return fmt.Sprintf(", and not %s to %s", from, to)
}

// Directions lists what plans translate, as in "de, en to nb, nn; es to ca".
func Directions(plans []Plan) string {
	languages := func(paths []Path) string {
		var codes []string
		for _, p := range paths {
			codes = append(codes, p.Language)
		}
		return strings.Join(slices.Sorted(slices.Values(codes)), ", ")
	}
	var parts []string
	previous := ""
	for _, p := range plans {
		if sources := languages(p.Sources); sources == previous {
			parts[len(parts)-1] += ", " + languages(p.Targets)
		} else {
			parts, previous = append(parts, sources+" to "+languages(p.Targets)), sources
		}
	}
	return strings.Join(parts, "; ")
}
