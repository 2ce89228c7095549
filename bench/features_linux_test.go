package bench

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"html"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kindred-mt/kindred/internal/corpusfile"
	"github.com/kindred-mt/kindred/internal/list"
	"github.com/kindred-mt/kindred/mt"
	"github.com/kindred-mt/kindred/mt/search"
)

var (
	featuresTo       = flag.String("features.to", "", "the target language, if the model has several")
	featuresMessages = flag.String("features.messages", "", "software messages with placeholders, one a line")
	featuresGlossary = flag.String("features.glossary", "", "a glossary for -serve.text")
)

// A feature is one way of translating some lines.
type feature struct {
	name             string
	lines            []string
	plain            []string       // the same text without markup, which --raw translates for comparison
	options          search.Options // without the glossary and the memory
	glossary, memory string         // files
}

// BenchmarkFeatures prints a Markdown table of the time that each feature of translation takes through the library, the
// command and the server, for one line and for all of them. Only the command's time includes loading the model.
func BenchmarkFeatures(b *testing.B) {
	if *serveModel == "" {
		b.Skip("needs -serve.model and -serve.text")
	}
	translator, err := mt.Load(*serveModel, mt.Languages("", *featuresTo))
	check(b, err)
	defer translator.Close()
	for b.Loop() {
		fmt.Println("\n| Feature | Lines | Library, s | Against raw | Command, s | Server, s | One line: library, ms | Command, ms | Server, ms |")
		fmt.Println("| --- |" + strings.Repeat(" --: |", 8))
		rawSeconds := map[string]float64{} // by the text
		for _, f := range features(b, translator) {
			library := f.inLibrary(b, translator)
			libraryOne, libraryAll := f.time(library)
			text := strings.Join(f.plain, "\n")
			if f.options.Raw {
				rawSeconds[text] = libraryAll
			} else if rawSeconds[text] == 0 {
				raw := feature{lines: f.plain, options: search.Options{Raw: true}}
				_, rawSeconds[text] = raw.time(raw.inLibrary(b, translator))
			}
			commandOne, commandAll := f.time(f.inCommand(b))
			serverOne, serverAll := "", "" // The server has neither raw translation nor a full beam.
			if !f.options.Raw && !f.options.FullBeam {
				s := startServer(b, f.fileFlags(translator.From+":"+translator.To+"=")...)
				s.source, s.target = translator.From, translator.To
				one, all := f.time(f.inServer(b, s))
				serverOne, serverAll = fmt.Sprintf("%.0f", 1000*one), fmt.Sprintf("%.2f", all)
				s.stop(b)
			}
			fmt.Printf("| %s | %d | %.2f | %.2f | %.2f | %s | %.0f | %.0f | %s |\n",
				f.name, len(f.lines), libraryAll, libraryAll/rawSeconds[text], commandAll, serverAll, 1000*libraryOne, 1000*commandOne, serverOne)
		}
		b.ReportMetric(0, "ns/op")
	}
}

// features returns the features for which the flags name an input.
func features(b *testing.B, translator *mt.Translator) []feature {
	lines, err := corpusfile.ReadText(*serveText)
	check(b, err)
	all := []feature{
		{name: "`--raw`", lines: lines, options: search.Options{Raw: true}},
		{name: "Text", lines: lines},
		{name: "`--full-beam`", lines: lines, options: search.Options{FullBeam: true}},
		{name: "HTML, a tag a line", lines: list.Map(lines, withBoldWord), plain: lines, options: search.Options{Markup: true}},
		{name: "Three alternatives", lines: lines, options: search.Options{Alternatives: 3}},
		{name: "A memory of half the lines", lines: lines, memory: memoryOfHalf(b, translator, lines)},
	}
	if *featuresGlossary != "" {
		all = append(all, feature{name: "Glossary", lines: lines, glossary: *featuresGlossary})
	}
	if *featuresMessages != "" {
		messages, err := corpusfile.ReadText(*featuresMessages)
		check(b, err)
		all = append(all, feature{name: "Placeholders", lines: messages})
	}
	for i := range all {
		if all[i].plain == nil {
			all[i].plain = all[i].lines
		}
	}
	return all
}

// withBoldWord returns a line as a paragraph of HTML, with its longest word in bold.
func withBoldWord(line string) string {
	words := strings.Split(html.EscapeString(line), " ")
	i := slices.Index(words, slices.MaxFunc(words, func(x, y string) int { return len(x) - len(y) }))
	words[i] = "<b>" + words[i] + "</b>"
	return "<p>" + strings.Join(words, " ") + "</p>"
}

// memoryOfHalf writes a translation memory of every second line, and returns its path.
func memoryOfHalf(b *testing.B, translator *mt.Translator, lines []string) string {
	var half []string
	for i := 1; i < len(lines); i += 2 {
		half = append(half, lines[i])
	}
	translations, err := translator.Translate(b.Context(), half, search.Options{Beam: 1})
	check(b, err)
	prefix := filepath.Join(b.TempDir(), "memory")
	for language, side := range map[string][]string{translator.From: half, translator.To: search.Texts(translations)} {
		check(b, os.WriteFile(prefix+"."+language, []byte(strings.Join(side, "\n")+"\n"), 0o666))
	}
	return prefix
}

// time returns the median seconds of translating each of the first lines alone, and the seconds of translating all of
// them together.
func (f feature) time(translate func(lines []string)) (one, all float64) {
	const alone = 5
	seconds := func(lines []string) float64 {
		start := time.Now()
		translate(lines)
		return time.Since(start).Seconds()
	}
	translate(f.lines[:1]) // The first call packs the weights.
	times := list.Map(f.lines[:min(alone, len(f.lines))], func(line string) float64 { return seconds([]string{line}) })
	slices.Sort(times)
	return times[len(times)/2], seconds(f.lines)
}

// fileFlags returns the flags that name the glossary and the memory, with a prefix before each path.
func (f feature) fileFlags(prefix string) (flags []string) {
	if f.glossary != "" {
		flags = append(flags, "--glossary", prefix+f.glossary)
	}
	if f.memory != "" {
		flags = append(flags, "--memory", prefix+f.memory)
	}
	return flags
}

func (f feature) format() string {
	if f.options.Markup {
		return "html"
	}
	return "text"
}

func (f feature) inLibrary(b *testing.B, translator *mt.Translator) func([]string) {
	var err error
	if f.glossary != "" {
		f.options.Glossary, err = translator.LoadGlossary(f.glossary)
		check(b, err)
	}
	if f.memory != "" {
		f.options.Memory, err = translator.LoadMemory(nil, f.memory)
		check(b, err)
	}
	return func(lines []string) {
		_, err := translator.Translate(b.Context(), lines, f.options)
		check(b, err)
	}
}

func (f feature) inCommand(b *testing.B) func([]string) {
	flags := append([]string{
		"translate", "--model", *serveModel, "--to=" + *featuresTo, "--format", f.format(),
		fmt.Sprint("--raw=", f.options.Raw), fmt.Sprint("--full-beam=", f.options.FullBeam), fmt.Sprint("--alternatives=", f.options.Alternatives),
	}, f.fileFlags("")...)
	return func(lines []string) {
		command := exec.CommandContext(b.Context(), *serveBinary, flags...)
		command.Stdin = strings.NewReader(strings.Join(lines, "\n") + "\n")
		if output, err := command.CombinedOutput(); err != nil {
			b.Fatalf("%s: %v: %s", f.name, err, output)
		}
	}
}

func (f feature) inServer(b *testing.B, s *served) func([]string) {
	return func(lines []string) {
		body, err := json.Marshal(struct {
			Q            []string `json:"q"`
			Source       string   `json:"source"`
			Target       string   `json:"target"`
			Format       string   `json:"format"`
			Alternatives int      `json:"alternatives"`
		}{lines, s.source, s.target, f.format(), f.options.Alternatives})
		check(b, err)
		reply, err := http.Post("http://"+s.address+"/translate", "application/json", bytes.NewReader(body))
		check(b, err)
		defer reply.Body.Close()
		if answer, err := io.ReadAll(reply.Body); err != nil || reply.StatusCode != http.StatusOK {
			b.Fatalf("%s: %s: %v: %s", f.name, reply.Status, err, answer)
		}
	}
}
