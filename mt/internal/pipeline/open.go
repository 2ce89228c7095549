package pipeline

import (
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/kindred-mt/kindred/internal/mapfile"
	"github.com/kindred-mt/kindred/mt/model"
)

// A watchedFile is a model file that stages read, and that must not change meanwhile.
type watchedFile struct {
	file  *model.File
	watch *mapfile.Watch
}

// isIntact reports whether the file still has the weights that it was opened with, as it does if it was only touched.
func (w watchedFile) isIntact() (intact bool) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true)) // reading a truncated file faults
	defer func() { _ = recover() }()
	return w.file.Verify() == nil
}

// OpenFile checks a whole model file, and keeps it open for as long as the pipeline lasts.
func (p *Pipeline) OpenFile(path string) (*model.File, error) {
	watch, err := mapfile.NewWatch(path)
	if err != nil {
		return nil, err
	}
	file, err := model.Open(path)
	if err != nil {
		watch.Close()
		return nil, err
	}
	p.models = append(p.models, watchedFile{file, watch})
	return file, file.Verify()
}

// Open loads a direction of a model, which is valid until the pipeline is closed. A language may be empty if
// the model has only one that fits.
func (p *Pipeline) Open(path, from, to string) (model.Direction, error) {
	file, err := p.OpenFile(path)
	if err != nil {
		return model.Direction{}, err
	}
	return p.direction(file, path, from, to)
}

func (p *Pipeline) direction(file *model.File, path, from, to string) (model.Direction, error) {
	d, err := file.Direction(p.Device, from, to)
	if errors.Is(err, model.ErrDirection) {
		return d, Usage(p.explainDirection(path, err))
	}
	return d, err
}

// OpenNetwork is [Pipeline.Open] for a direction that must be a single network, because it will
// be fine-tuned or put in a chain.
func (p *Pipeline) OpenNetwork(path, from, to string) (*model.Seq2Seq, error) {
	return p.NetworkOpener(path)(from, to)
}

// NetworkOpener returns a function that does what [Pipeline.OpenNetwork] does, and checks the file and loads a direction only once.
func (p *Pipeline) NetworkOpener(path string) func(from, to string) (*model.Seq2Seq, error) {
	file, err := p.OpenFile(path)
	opened := map[[2]string]*model.Seq2Seq{}
	return func(from, to string) (*model.Seq2Seq, error) {
		if s := opened[[2]string{from, to}]; s != nil || err != nil {
			return s, err
		}
		d, err := p.direction(file, path, from, to)
		if err != nil {
			return nil, err
		}
		opened[[2]string{from, to}], err = onlyNetwork(d, path)
		return opened[[2]string{from, to}], err
	}
}

func onlyNetwork(d model.Direction, path string) (*model.Seq2Seq, error) {
	if len(d.Steps) == 1 && d.Steps[0].Seq2Seq == nil {
		return nil, Usage(fmt.Errorf("%s is a converter without a network, and cannot be built on", path))
	}
	if len(d.Steps) > 1 {
		return nil, Usage(fmt.Errorf("%s is a chain of several steps, and cannot be built on; use its parent", path))
	}
	return d.Steps[0].Seq2Seq, nil
}
