package mt

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/kindred-mt/kindred/mt/model"
	"github.com/kindred-mt/kindred/mt/stage"
)

// An ancestor is the parent or the reverse model of an adaptation: the user's file, or one to train.
type ancestor struct {
	scratch
	file, given string    // its name in the output folder, and the user's path
	recipe      stage.Key // as on its card
	key         stage.Key // what later stages depend on
}

func (p *pipeline) ancestor(file, given string, s scratch) (ancestor, error) {
	a := ancestor{scratch: s, file: file, given: given}
	if given == "" {
		a.recipe = s.key()
		a.key = a.recipe
		return a, nil
	}
	m, err := p.open(given)
	if err != nil {
		return a, err
	}
	if !strings.EqualFold(m.Source.Language, s.from) || !strings.EqualFold(m.Target.Language, s.to) {
		return a, usageError{fmt.Errorf("%s translates %s to %s, and is given for %s to %s", given, m.Source.Language, m.Target.Language, s.from, s.to)}
	}
	a.head, a.recipe = m.Network.Config.Head, stage.Key(m.Card.Recipe)
	a.key, err = stage.File(given)
	return a, err
}

// obtain returns the ancestor, and leaves a copy of it in the output folder.
func (p *pipeline) obtain(ctx context.Context, a ancestor) (*model.Model, error) {
	if a.given != "" {
		return p.publish(a.file, a.given)
	}
	if done, _ := p.finished(a.file, a.recipe); done {
		path := filepath.Join(p.Out, a.file)
		p.Progress.Notef("reusing %s", path)
		return p.open(path)
	}
	return p.fromScratch(ctx, a.file, a.scratch)
}
