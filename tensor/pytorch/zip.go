package pytorch

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"path"
	"slices"
)

// readZIP reads the layout with one folder, of any name, that holds data.pkl and a member data/KEY for each storage.
func readZIP(data []byte, spare *budget) (*stateDict, error) {
	a, err := openArchive(data, spare)
	if err != nil {
		return nil, err
	}
	if a.members[a.folder+"byteorder"] != nil { // older files have none
		order, err := a.read("byteorder")
		if err != nil {
			return nil, err
		}
		if string(order) != "little" {
			return nil, fmt.Errorf("the byte order is %.20q, and only little-endian files are read", order)
		}
	}
	pickle, err := a.read("data.pkl")
	if err != nil {
		return nil, err
	}
	dict, _, err := readStateDict(pickle)
	if err != nil {
		return nil, err
	}
	for _, v := range dict.views {
		s := v.storage
		if s.data != nil {
			continue
		}
		if s.data, err = a.read("data/" + s.key); err != nil {
			return nil, fmt.Errorf("tensor %.200q: %w", v.name, err)
		}
		if want := s.bytes(s.length); int64(len(s.data)) != want {
			return nil, fmt.Errorf("tensor %.200q: its storage has %d bytes, not %d", v.name, len(s.data), want)
		}
	}
	return dict, nil
}

type archive struct {
	data    []byte
	folder  string // of data.pkl, with its slash
	members map[string]*zip.File
	spare   *budget
}

func openArchive(data []byte, spare *budget) (*archive, error) {
	r, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, fmt.Errorf("the ZIP is cut short or damaged: %w", err)
	}
	pickle := slices.IndexFunc(r.File, func(f *zip.File) bool { return path.Base(f.Name) == "data.pkl" })
	if pickle < 0 {
		return nil, errors.New("not a PyTorch file: the ZIP has no data.pkl")
	}
	a := &archive{data: data, members: map[string]*zip.File{}, spare: spare}
	a.folder, _ = path.Split(r.File[pickle].Name)
	unclaimed := uint64(len(data))
	for _, f := range r.File {
		if f.CompressedSize64 > unclaimed { // overlapping members would have the same bytes read again and again
			return nil, errors.New("the ZIP's members add up to more than the file")
		}
		unclaimed -= f.CompressedSize64
		a.members[f.Name] = f
	}
	return a, nil
}

// read returns the checked contents of a member of the folder.
func (a *archive) read(name string) ([]byte, error) {
	f := a.members[a.folder+name]
	if f == nil {
		return nil, fmt.Errorf("the ZIP has no %.60q", name)
	}
	load := a.inflate
	if f.Method == zip.Store {
		load = a.locate
	}
	contents, err := load(f)
	if err == nil && f.CRC32 != 0 && f.CRC32 != crc32.ChecksumIEEE(contents) { // torch.save can be told to leave it 0
		err = zip.ErrChecksum
	}
	if err != nil {
		return nil, fmt.Errorf("member %.60q: %w", name, err)
	}
	return contents, nil
}

func (a *archive) locate(f *zip.File) ([]byte, error) {
	start, err := f.DataOffset()
	if err != nil {
		return nil, err
	}
	if start < 0 || start > int64(len(a.data))-int64(f.CompressedSize64) {
		return nil, errShort
	}
	return a.data[start:][:f.CompressedSize64], nil
}

func (a *archive) inflate(f *zip.File) ([]byte, error) {
	r, err := f.Open()
	if err != nil {
		return nil, err
	}
	defer r.Close()
	contents, err := a.spare.allocate(f.UncompressedSize64)
	if err != nil {
		return nil, fmt.Errorf("it is compressed, and %w", err)
	}
	_, err = io.ReadFull(r, contents)
	return contents, err
}
