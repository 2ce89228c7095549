// Package safetensors reads and writes the safetensors format: the length of a
// JSON header, the header, and then the tensors' bytes.
//
// Parsing copies no tensor and trusts no size in the file.
package safetensors

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/bits"
	"slices"
)

// MaxHeader is the format's limit on the size of a header, in bytes.
const MaxHeader = 100_000_000

const metadataKey = "__metadata__"

var elementSizes = map[string]uint64{
	"BOOL": 1, "U8": 1, "I8": 1, "U16": 2, "I16": 2, "F16": 2, "BF16": 2,
	"U32": 4, "I32": 4, "F32": 4, "U64": 8, "I64": 8, "F64": 8,
}

// ElementSize returns the bytes in one element of a type such as "F32", or 0 if the type is unknown.
func ElementSize(dtype string) int { return int(elementSizes[dtype]) }

// An Entry is one tensor: row-major, little-endian elements of a type such as "F32".
type Entry struct {
	DType string
	Shape []int
	Data  []byte
}

// A File is a set of named tensors and of named strings.
type File struct {
	Metadata map[string]string
	Tensors  map[string]Entry
}

// A place is a tensor as the header describes it.
type place struct {
	DType   string   `json:"dtype"`
	Shape   []int    `json:"shape"`
	Offsets []uint64 `json:"data_offsets"`
}

// size returns the bytes that the entry's type and shape call for.
func (e Entry) size() (uint64, error) {
	size, ok := elementSizes[e.DType]
	if !ok {
		return 0, fmt.Errorf("unknown type %.20q", e.DType)
	}
	for _, n := range e.Shape {
		var overflow uint64
		if overflow, size = bits.Mul64(size, uint64(n)); n < 0 || overflow != 0 {
			return 0, errors.New("impossible shape")
		}
	}
	return size, nil
}

func (e Entry) check() error {
	size, err := e.size()
	if err == nil && size != uint64(len(e.Data)) {
		return fmt.Errorf("its shape needs %d bytes but it has %d", size, len(e.Data))
	}
	return err
}

// Parse reads a whole file. The tensors of the result refer to data.
func Parse(data []byte) (*File, error) {
	if len(data) < 9 || data[8] != '{' {
		return nil, errors.New("not a safetensors file")
	}
	size := binary.LittleEndian.Uint64(data)
	if size > MaxHeader || size > uint64(len(data)-8) {
		return nil, fmt.Errorf("a header of %d bytes is past the end of the file or the limit of %d", size, MaxHeader)
	}
	var header map[string]json.RawMessage
	if err := json.Unmarshal(data[8:8+size], &header); err != nil {
		return nil, fmt.Errorf("header: %w", err)
	}
	f, body := &File{Tensors: map[string]Entry{}}, data[8+size:]
	if raw, ok := header[metadataKey]; ok {
		if err := json.Unmarshal(raw, &f.Metadata); err != nil {
			return nil, fmt.Errorf("metadata: %w", err)
		}
		delete(header, metadataKey)
	}
	var extents [][]uint64
	for _, name := range slices.Sorted(maps.Keys(header)) {
		entry, extent, err := parseEntry(header[name], body)
		if err != nil {
			return nil, fmt.Errorf("tensor %.200q: %w", name, err)
		}
		f.Tensors[name], extents = entry, append(extents, extent)
	}
	if !tile(extents, uint64(len(body))) {
		return nil, errors.New("the tensors overlap, or leave bytes unaccounted for")
	}
	return f, nil
}

func parseEntry(raw json.RawMessage, body []byte) (Entry, []uint64, error) {
	var p place
	if err := json.Unmarshal(raw, &p); err != nil {
		return Entry{}, nil, err
	}
	if len(p.Offsets) != 2 || p.Offsets[0] > p.Offsets[1] {
		return Entry{}, nil, errors.New("bad data_offsets")
	}
	if p.Offsets[1] > uint64(len(body)) {
		return Entry{}, nil, errors.New("the file is cut short")
	}
	e := Entry{p.DType, p.Shape, body[p.Offsets[0]:p.Offsets[1]:p.Offsets[1]]}
	return e, p.Offsets, e.check()
}

// tile reports whether the extents cover [0, size) exactly once.
func tile(extents [][]uint64, size uint64) bool {
	slices.SortFunc(extents, slices.Compare)
	var end uint64
	for _, e := range extents {
		if e[0] != end {
			return false
		}
		end = e[1]
	}
	return end == size
}

// WriteTo writes the file, always with the same bytes.
func (f *File) WriteTo(w io.Writer) (int64, error) {
	header, names, err := f.Header()
	if err != nil {
		return 0, err
	}
	parts := []io.Reader{bytes.NewReader(header)}
	for _, name := range names {
		if err := f.Tensors[name].check(); err != nil {
			return 0, fmt.Errorf("tensor %q: %w", name, err)
		}
		parts = append(parts, bytes.NewReader(f.Tensors[name].Data))
	}
	return io.Copy(w, io.MultiReader(parts...))
}

// Header returns what comes before the tensors' bytes, and the order in which those must follow:
// wider types first, so that every tensor is aligned. It looks at no entry's Data.
func (f *File) Header() (header []byte, names []string, err error) {
	names = slices.SortedFunc(maps.Keys(f.Tensors), func(a, b string) int {
		return cmp.Or(cmp.Compare(elementSizes[f.Tensors[b].DType], elementSizes[f.Tensors[a].DType]), cmp.Compare(a, b))
	})
	described, err := f.describe(names)
	return append(binary.LittleEndian.AppendUint64(nil, uint64(len(described))), described...), names, err
}

func (f *File) describe(names []string) ([]byte, error) {
	fields := map[string]json.RawMessage{}
	if len(f.Metadata) > 0 {
		fields[metadataKey], _ = json.Marshal(f.Metadata) // strings cannot fail
	}
	var end uint64
	for _, name := range names {
		e := f.Tensors[name]
		if name == metadataKey {
			return nil, fmt.Errorf("a tensor cannot be named %s", name)
		}
		size, err := e.size()
		if err != nil {
			return nil, fmt.Errorf("tensor %q: %w", name, err)
		}
		next := end + size
		fields[name], _ = json.Marshal(place{e.DType, append([]int{}, e.Shape...), []uint64{end, next}}) // nor can numbers
		end = next
	}
	header, err := json.Marshal(fields)
	const boundary = 64 // the data starts on a cache line
	header = append(header, bytes.Repeat([]byte{' '}, -(8+len(header))&(boundary-1))...)
	if len(header) > MaxHeader {
		return nil, fmt.Errorf("a header of %d bytes is past the limit of %d", len(header), MaxHeader)
	}
	return header, err
}
