package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/kindred-mt/kindred/internal/corpusfile"
	"github.com/kindred-mt/kindred/mt"
	"github.com/kindred-mt/kindred/mt/search"
	"github.com/kindred-mt/kindred/mt/server"
	"github.com/kindred-mt/kindred/tensor"
)

const keysVariable = "KINDRED_API_KEYS"

type serveCommand struct {
	Model    []string     `required:"" sep:"none" help:"A .kin file; more may follow it." placeholder:"FILE"`
	Listen   string       `default:"127.0.0.1:5000" help:"Address to answer on; :5000 is open to other machines." placeholder:"ADDRESS"`
	Keys     string       `help:"API keys, one a line, of which a request must have one. KINDRED_API_KEYS gives them too." placeholder:"FILE"`
	Origin   []string     `help:"A website that may use a server without keys, such as https://example.org." placeholder:"URL"`
	Glossary []string     `sep:"none" help:"Terms to obey, as TSV or CSV; may be repeated. With several directions, write en:nn=FILE for each." placeholder:"FILE"`
	Memory   []string     `sep:"none" help:"A translation memory, in any corpus format; may be repeated. With several directions, write en:nn=FILE for each." placeholder:"FILE"`
	Beam     int          `help:"Beam size; 1 is greedy search (5, or 1 for a vMF model)." placeholder:"N"`
	Batch    int          `help:"The most sentences that a thread searches together, which changes only the speed (64, 192 in greedy search, or 512 on a GPU)." placeholder:"N"`
	DType    tensor.DType `name:"dtype" help:"Precision: f32, bf16 or int8 (default: the fastest on this CPU)." placeholder:"T"`
	Queue    int          `help:"The most requests in progress; any more get status 429 (512)." placeholder:"N"`
	Resident int          `help:"The most directions that each worker keeps in memory (8, or one for each file)." placeholder:"N"`
	More     []string     `arg:"" optional:"" name:"file" help:"More models."`
}

func (*serveCommand) Help() string {
	return `Examples:

	kindred serve --model run/model.kin
	kindred serve --model models/*.kin --listen :5000 --keys keys.txt
	curl localhost:5000/translate -d source=en -d target=nn -d q="Open the file."`
}

func (c *serveCommand) Validate() error {
	if c.Queue < 0 || c.Resident < 0 {
		return errors.New("--queue and --resident must be positive")
	}
	if _, _, err := net.SplitHostPort(c.Listen); err != nil {
		return fmt.Errorf("--listen takes a host and a port, such as 127.0.0.1:5000, not %q", c.Listen)
	}
	return search.Options{Beam: c.Beam, Batch: c.Batch}.Check()
}

func (c *serveCommand) Run(e *env) error {
	keys, err := c.keys()
	if err != nil {
		return err
	}
	o := server.Options{
		Models: slices.Concat(c.Model, c.More), Glossaries: withDirections(c.Glossary), Memories: withDirections(c.Memory), Beam: c.Beam, Batch: c.Batch,
		Device: e.device, Threads: e.threads, Resident: c.Resident, Queue: c.Queue, Keys: keys, Origins: c.Origin, Report: e.report,
		Load: func(path string, options ...mt.LoadOption) (*mt.Translator, error) {
			return e.load(path, c.DType, options...)
		},
	}
	if e.device != nil {
		o.Batch = cmp.Or(o.Batch, gpuBatch)
	}
	collectSooner()
	s, err := server.New(o)
	if err != nil {
		return err
	}
	defer s.Close()
	return e.interruptible("the server has stopped", func(ctx context.Context) error {
		listener, err := net.Listen("tcp", c.Listen)
		if err != nil {
			return fmt.Errorf("%w; --listen takes another address", err)
		}
		if len(keys) == 0 && !listener.Addr().(*net.TCPAddr).IP.IsLoopback() {
			e.report.Notef("without --keys, anyone who can reach this address may use it")
		}
		e.report.Notef("serving at http://%s", listener.Addr())
		return s.Serve(ctx, listener)
	})
}

// keys returns the API keys from the environment and from --keys. An empty list in either is an error, because it
// would leave the server open to everyone.
func (c *serveCommand) keys() ([]string, error) {
	listed, set := os.LookupEnv(keysVariable)
	keys := strings.FieldsFunc(listed, func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
	if set && len(keys) == 0 {
		return nil, usageError{fmt.Errorf("%s is set, but holds no key", keysVariable)}
	}
	if c.Keys == "" {
		return keys, nil
	}
	lines, err := corpusfile.ReadText(c.Keys)
	if err != nil {
		return nil, err
	}
	lines = slices.DeleteFunc(lines, func(line string) bool { return strings.HasPrefix(line, "#") })
	if len(lines) == 0 || slices.ContainsFunc(lines, func(line string) bool { return strings.ContainsFunc(line, unicode.IsSpace) }) {
		return nil, fmt.Errorf("%s must have one key a line, with no space in it; a line that starts with # is a comment", c.Keys)
	}
	return append(keys, lines...), nil
}

var pairedFile = regexp.MustCompile(`^([\w@-]+):([\w@-]+)=(.+)`)

// withDirections reads the values of --glossary or --memory, each of which is a file or, as in en:nn=FILE, has a direction.
func withDirections(flags []string) (files []server.Glossary) {
	for _, flag := range flags {
		g := server.Glossary{Path: flag}
		if parts := pairedFile.FindStringSubmatch(flag); parts != nil {
			g = server.Glossary{From: parts[1], To: parts[2], Path: parts[3]}
		}
		files = append(files, g)
	}
	return files
}
