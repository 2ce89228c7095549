package document

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/kindred-mt/kindred/internal/atomicfile"
	"github.com/kindred-mt/kindred/internal/list"
	"github.com/kindred-mt/kindred/internal/manifest"
	"github.com/kindred-mt/kindred/internal/parallel"
	"github.com/kindred-mt/kindred/internal/review"
	"github.com/kindred-mt/kindred/internal/textfile"
	"github.com/kindred-mt/kindred/mt/progress"
	"github.com/kindred-mt/kindred/mt/search"
	"github.com/kindred-mt/kindred/tokenize/inline"
)

// RunFolder translates the files below the folder Name into the same places below out. It skips hidden files, links and
// files of no known format. If Format is set, it reads every file in that format.
//
// It keeps a manifest in out, so that a later run translates only the files that are new or have changed, and leaves alone
// those that a person has edited. inputs names the files that the translations depend on, such as the model, its
// glossaries and its memories; if one of them changes, so does every translation. If the job's Review keeps segments,
// files that are up to date are translated again for it.
//
// A file that cannot be translated is reported, and the error comes only after the others are done.
func (j Job) RunFolder(ctx context.Context, out string, inputs ...string) (err error) {
	j.Options.Alternatives, j.MaxBytes = 0, cmp.Or(j.MaxBytes, textfile.MaxBytes)
	files, err := j.listFolder(out, inputs)
	if err != nil {
		return err
	}
	f := &folder{Job: j, out: out, cleaned: map[string]bool{}, began: time.Now()}
	if f.settings, err = manifest.Fingerprint(j.settings(), inputs); err != nil {
		return err
	}
	if f.manifest, err = manifest.Open(out); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, f.manifest.Close()) }()
	for i, file := range files {
		if err := ctx.Err(); err != nil {
			return err
		}
		p, err := f.read(file)
		if f.fail(err); p == nil {
			continue
		}
		if len(f.segments)+len(p.Segments) > j.groupSize() || f.bytes >= textfile.MaxBytes {
			if err := f.flush(ctx, i, len(files)); err != nil {
				return err
			}
		}
		f.pending, f.segments, f.bytes = append(f.pending, p), append(f.segments, p.Segments...), f.bytes+p.size
	}
	if err := f.flush(ctx, len(files), len(files)); err != nil {
		return err
	}
	return f.summarise(len(files))
}

// settings describes the options that change a translation.
func (j Job) settings() string {
	text := fmt.Sprintln(j.From, j.To, j.Format, j.Options.Beam, j.Options.Raw, j.MinConfidence, j.Encoding)
	if j.Options.FullBeam {
		text += "full beam"
	}
	return text
}

// A folder is the state of a run over a folder.
type folder struct {
	Job
	out      string
	settings string // the fingerprint of the options and the inputs
	manifest *manifest.Manifest
	cleaned  map[string]bool // the output's folders that exist, and have no temporary file of an earlier run
	began    time.Time

	pending  []*pendingFile   // the files whose segments will share the next batches
	segments []inline.Segment // their segments
	bytes    int              // their size

	tokens, written, current, failed int
	edited, outdated                 []string // the outputs that are left alone; the sources of the outdated ones have changed
}

// A pendingFile has been read, and is waiting for its translations.
type pendingFile struct {
	*Document
	size   int    // of the source
	path   string // of the output
	found  string // the checksum of what was there, or ""
	entry  manifest.Entry
	output bytes.Buffer
}

// fail reports the error of one file, if there is one.
func (f *folder) fail(err error) {
	if err != nil {
		f.failed++
		f.Report.Notef("%v", err)
	}
}

// read extracts a file. It returns nil if the file's output is up to date, or is someone's work.
func (f *folder) read(file folderFile) (*pendingFile, error) {
	job, path := f.Job, filepath.Join(f.out, file.output)
	job.Name = filepath.Join(f.Name, file.source)
	if info, err := os.Stat(job.Name); err == nil && info.Size() > f.MaxBytes {
		return nil, fmt.Errorf("%s: %w: a file in a folder may have %d MiB", job.Name, textfile.ErrTooLarge, f.MaxBytes>>20)
	}
	content, err := os.ReadFile(job.Name)
	if err != nil || review.IsPage(content) {
		return nil, err
	}
	found, err := manifest.ChecksumOf(path)
	if err != nil {
		return nil, err
	}
	entry := manifest.Entry{File: filepath.ToSlash(file.output), Source: manifest.Checksum(content), Settings: f.settings}
	last, isOwn := f.manifest.Settle(entry.File, found)
	// An empty file holds nobody's work, and is what a power cut may leave of a file that was not synced.
	switch {
	case found != "" && found != manifest.Checksum(nil) && !isOwn && !f.Overwrite:
		if last.Source != "" && last.Source != entry.Source {
			f.outdated = append(f.outdated, path)
		} else {
			f.edited = append(f.edited, path)
		}
		return nil, nil
	case isOwn && last.Source == entry.Source && last.Settings == entry.Settings && (f.Review == nil || !f.Review.KeepSegments):
		f.current++
		f.Review.AddEarlier(job.Name, last.Doubtful, f.Report)
		return nil, nil
	}
	d, err := job.extractBytes(content)
	if err != nil {
		return nil, err
	}
	return &pendingFile{Document: d, size: len(content), path: path, found: found, entry: entry}, nil
}

// extractBytes is [Job.Extract] for a file of a folder, in which only some files may have the job's encoding.
func (j Job) extractBytes(content []byte) (*Document, error) {
	d, err := j.Extract(bytes.NewReader(content))
	if !errors.Is(err, textfile.ErrNotUTF8) || j.Encoding == nil || !slices.Contains([]Format{Text, SRT, VTT}, j.format()) {
		return d, err
	}
	decoded, err := textfile.DecodeFrom(bytes.NewReader(content), j.Encoding)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", j.Name, err)
	}
	return j.Extract(decoded)
}

// flush translates the pending files together, and writes them. done is how many of the folder's files have been read.
func (f *folder) flush(ctx context.Context, done, total int) error {
	if len(f.pending) == 0 {
		return nil
	}
	model := caller{Job: f.Job, began: f.began, tokens: f.tokens}
	model.Report = func(e progress.Event) { // The number of segments is not known beforehand, so progress is counted in files.
		e.Done, e.Total = int64(done-len(f.pending)*(len(f.segments)-model.done)/len(f.segments)), int64(total)
		f.Report.Send(e)
	}
	translations, err := model.translateAll(ctx, f.segments)
	if err != nil {
		return err
	}
	var merged []*pendingFile
	for _, p := range f.pending {
		err := p.render(translations[:len(p.Segments)])
		if translations = translations[len(p.Segments):]; err == nil {
			merged = append(merged, p)
		}
		f.fail(err)
	}
	// The manifest learns of the files first, so that none counts as edited if the process is killed in between.
	if err := f.manifest.Add(list.Map(merged, func(p *pendingFile) manifest.Entry { return p.entry })); err != nil {
		return err
	}
	f.writeAll(merged)
	f.pending, f.segments, f.bytes, f.tokens = nil, nil, 0, model.tokens
	return nil
}

// render makes the file's output, and completes its entry for the manifest.
func (p *pendingFile) render(translations []search.Translation) error {
	err := textfile.WriteAs(&p.output, p.path, func(w io.Writer) error { return p.Merge(w, translations) })
	p.entry.Output = manifest.Checksum(p.output.Bytes())
	for _, u := range p.units {
		p.entry.Doubtful += min(len(u.problems), 1)
	}
	return err
}

// writeAll writes several files at once, since creating a small file takes a quarter as long as translating it.
func (f *folder) writeAll(files []*pendingFile) {
	files = slices.DeleteFunc(files, func(p *pendingFile) bool {
		err := f.prepare(filepath.Dir(p.path))
		f.fail(err)
		return err != nil
	})
	errs := make([]error, len(files))
	_ = parallel.EachLine(context.Background(), parallel.Threads(0), len(files), func(i int) { errs[i] = files[i].write() })
	for i, p := range files {
		if f.fail(errs[i]); errs[i] != nil {
			continue
		}
		if f.manifest.Settle(p.entry.File, p.entry.Output); p.found == p.entry.Output {
			f.current++
		} else {
			f.written++
		}
	}
}

// prepare makes a folder of the output, and removes the temporary files of an earlier run from it.
func (f *folder) prepare(dir string) error {
	if f.cleaned[dir] {
		return nil
	}
	if err := os.MkdirAll(dir, fs.ModePerm); err != nil {
		return err
	}
	atomicfile.RemoveAllAbandoned(dir)
	f.cleaned[dir] = true
	return nil
}

func (p *pendingFile) write() error {
	now, err := manifest.ChecksumOf(p.path)
	switch {
	case err != nil:
		return err
	case now != p.found:
		return fmt.Errorf("%s was changed during this run, so it is left as it is", p.path)
	case now == p.entry.Output:
		return nil
	}
	return atomicfile.WriteUnsynced(p.path, p.output.Bytes()) // syncing would take longer than translating
}

func (f *folder) summarise(files int) error {
	if len(f.edited) > 0 {
		f.Report.Notef("left alone, since someone else wrote or edited them: %s", list.Some(f.edited, mostListed))
	}
	if len(f.outdated) > 0 {
		f.Report.Notef("left alone, since someone edited them, although their sources have changed: %s", list.Some(f.outdated, mostListed))
	}
	f.Report.Notef("%s: %d translated, %d up to date, %d left alone", f.out, f.written, f.current, len(f.edited)+len(f.outdated))
	if f.failed > 0 {
		return fmt.Errorf("%d of the %d files in %s could not be translated", f.failed, files, f.Name)
	}
	return nil
}
