package mt

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/kindred-mt/kindred/mt/family"
	"github.com/kindred-mt/kindred/mt/model"
	"github.com/kindred-mt/kindred/mt/stage"
)

// An ancestor is the parent or the reverse model of an adaptation: the user's file, or one to train.
type ancestor struct {
	scratch
	file string    // its name in the output folder
	key  stage.Key // what later stages depend on

	path  string       // of the user's file, if there is one
	given *model.Model // from that file
	kept  *model.Model // from the output folder, if an earlier run left it there
}

// recipe is what the ancestor's card says, or will say.
func (a ancestor) recipe() stage.Key {
	if a.given != nil {
		return stage.Key(a.given.Card.Recipe)
	}
	return a.key
}

func (p *pipeline) ancestor(file, path string, s scratch) (ancestor, error) {
	a := ancestor{scratch: s, file: file, path: path}
	if path == "" {
		a.key = s.key()
		return a, s.checkHead()
	}
	m, err := p.open(path)
	if err != nil {
		return a, err
	}
	if !family.Same(m.Source.Language, s.from) || !family.Same(m.Target.Language, s.to) {
		return a, usageError{fmt.Errorf("%s translates %s to %s, and is given for %s to %s", path, m.Source.Language, m.Target.Language, s.from, s.to)}
	}
	a.given, a.head = m, m.Network.Config.Head
	a.key, err = stage.File(path)
	return a, err
}

// obtain returns the ancestor, and leaves a copy of it in the output folder.
func (p *pipeline) obtain(ctx context.Context, a ancestor) (*model.Model, error) {
	switch {
	case a.given != nil:
		return a.given, p.copyOut(a.file, a.path)
	case a.kept != nil:
		p.Progress.Notef("reusing %s", filepath.Join(p.Out, a.file))
		return a.kept, nil
	}
	return p.fromScratch(ctx, a.file, a.scratch, a.key)
}
