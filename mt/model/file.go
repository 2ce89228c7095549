package model

import (
	"errors"
	"fmt"
	"hash/crc32"
	"maps"
	"slices"

	"github.com/kindred-mt/kindred/internal/mapfile"
	"github.com/kindred-mt/kindred/tensor"
	"github.com/kindred-mt/kindred/tensor/safetensors"
)

// A File is an open .kin file whose header has been checked. Its errors begin with its name.
type File struct {
	name     string
	content  *safetensors.File
	header   *header
	migrated map[string][]byte // the byte tensors that an earlier format held in its header
	sums     map[string]uint32
	release  func() error
}

// Open maps a file into memory.
func Open(path string) (*File, error) {
	data, release, err := mapfile.Open(path)
	if errors.Is(err, mapfile.ErrEmpty) {
		return nil, fmt.Errorf("%s is not a model: %w", path, mapfile.ErrEmpty)
	}
	if err != nil {
		return nil, err
	}
	f, err := Parse(path, data)
	if err != nil {
		return nil, errors.Join(err, release())
	}
	f.release = release
	return f, nil
}

// Parse opens a file that is already in memory. The result refers to data and does not copy it.
func Parse(name string, data []byte) (*File, error) {
	content, err := safetensors.Parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s is damaged, or not a model: %w", name, err)
	}
	f := &File{name: name, content: content, release: func() error { return nil }}
	switch version := content.Metadata[formatKey]; version {
	case "1", "2", "3", "4", "5", formatVersion, adapterVersion:
	case "":
		return nil, fmt.Errorf("%s is a safetensors file, but not a Kindred model", name)
	default:
		return nil, fmt.Errorf("%s has format version %.20q, and this Kindred reads up to version %s", name, version, adapterVersion)
	}
	if err := f.readHeader(); err != nil {
		return nil, f.damaged(err)
	}
	return f, nil
}

func (f *File) readHeader() (err error) {
	metadata := f.content.Metadata
	if metadata[headerSumKey] != headerSum(f.content) {
		return errors.New("the header fails its checksum")
	}
	if err := decode([]byte(metadata[checksumsKey]), maxStrings, &f.sums); err != nil {
		return fmt.Errorf("the list of checksums: %w", err)
	}
	if version, text := metadata[formatKey], []byte(metadata[modelKey]); version == formatVersion || version == adapterVersion {
		f.header = new(header)
		err = decode(text, maxRecords, f.header)
	} else {
		f.header, f.migrated, err = migrate(version, text)
	}
	if err != nil {
		return err
	}
	return f.header.check()
}

func (f *File) damaged(cause error) error { return fmt.Errorf("%s is damaged: %w", f.name, cause) }

// Close releases the file's memory.
func (f *File) Close() error {
	release := f.release
	f.release = func() error { return nil }
	return release()
}

// Card returns the model's card.
func (f *File) Card() Card { return f.header.Card }

// Trainer returns the trainer's state, if the file is a checkpoint.
func (f *File) Trainer() string { return f.content.Metadata[trainerKey] }

// Verify checks every tensor against its checksum.
func (f *File) Verify() error {
	for _, name := range slices.Sorted(maps.Keys(f.content.Tensors)) {
		if _, err := f.bytes(name); err != nil {
			return err
		}
	}
	return nil
}

// bytes returns the data of a tensor that passes its checksum.
func (f *File) bytes(name string) ([]byte, error) {
	if text, ok := f.migrated[name]; ok {
		return text, nil
	}
	entry, ok := f.content.Tensors[name]
	switch {
	case !ok:
		return nil, f.damaged(fmt.Errorf("it has no tensor %.200s", name))
	case crc32.Checksum(entry.Data, castagnoli) != f.sums[name]:
		return nil, f.damaged(fmt.Errorf("tensor %.200s fails its checksum", name))
	}
	mapfile.Evict(entry.Data) // releases the pages that computing the checksum made resident
	return entry.Data, nil
}

// Tensor checks a tensor's shape and checksum, and returns it read-only, in the type in which it is stored.
func (f *File) Tensor(d tensor.Device, name string, rows, cols int) (tensor.Tensor, error) {
	stored := f.content.Tensors[name]
	for dtype := range storedTypes {
		if rows == 1 && dtype != tensor.F32 {
			continue // the engine takes biases and gains only in f32
		}
		if want := entryFor(dtype, rows, cols); stored.DType == want.DType && slices.Equal(stored.Shape, want.Shape) {
			data, err := f.bytes(name)
			if err != nil {
				return tensor.Tensor{}, err
			}
			return tensor.Over(d.Adopt(data), dtype, rows, cols), nil
		}
	}
	return tensor.Tensor{}, f.damaged(fmt.Errorf("it has no tensor %.200s of %d×%d", name, rows, cols))
}
