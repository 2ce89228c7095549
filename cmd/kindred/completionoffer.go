package main

import (
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/kindred-mt/kindred/kernels"
	"github.com/kindred-mt/kindred/mt"
	"github.com/kindred-mt/kindred/mt/document"
)

// An offer is the text that a completion script reads: a line "WORD<tab>HELP" for each candidate,
// or one of the constants below.
type offer string

// Paths are left to the shell, which knows how to quote them.
const (
	anyFile   offer = ":files\n"
	anyFolder offer = ":folders\n"
)

// add appends a word if it begins with what was typed.
func (o *offer) add(typed, word, help string) {
	if strings.HasPrefix(word, typed) {
		*o += offer(word + "\t" + help + "\n")
	}
}

// complete returns the completions of the last of the words.
func complete(root *kong.Node, words []string) (o offer) {
	at, typed := cursor{command: root}, words[len(words)-1]
	for _, word := range words[:len(words)-1] {
		at.pass(word)
	}
	switch name, _, joined := strings.Cut(typed, "="); {
	case at.awaiting != nil:
		return offerValues(at.awaiting.Value, "", typed)
	case joined && at.flag(name) != nil:
		return offerValues(at.flag(name).Value, name+"=", typed)
	case at.isFlag(typed):
	case len(at.command.Children) > 0:
		for _, child := range at.command.Children {
			if !child.Hidden {
				o.add(typed, child.Name, child.Help)
			}
		}
		return o
	case at.positional() != nil:
		return offerValues(at.positional(), "", typed)
	}
	for _, f := range slices.Concat(at.command.AllFlags(true)...) {
		o.add(typed, "--"+f.Name, f.Help)
	}
	return o
}

// A cursor is the state of a partly typed command line. Unlike the real parser, it ignores mistakes.
type cursor struct {
	command   *kong.Node
	awaiting  *kong.Flag // whose value comes next
	arguments int
	flagsEnd  bool // after "--"
}

func (c *cursor) pass(word string) {
	child := slices.IndexFunc(c.command.Children, func(n *kong.Node) bool { return n.Name == word || slices.Contains(n.Aliases, word) })
	switch f := c.flag(word); {
	case c.awaiting != nil:
		c.awaiting = nil
	case f != nil && !f.IsBool():
		c.awaiting = f
	case c.isFlag(word):
		c.flagsEnd = word == "--"
	case child >= 0:
		c.command = c.command.Children[child]
	default:
		c.arguments++
	}
}

func (c *cursor) isFlag(word string) bool { return !c.flagsEnd && strings.HasPrefix(word, "-") }

// flag returns the flag that a word names, if any.
func (c *cursor) flag(word string) *kong.Flag {
	name := strings.TrimPrefix(word, "--")
	for _, f := range slices.Concat(c.command.AllFlags(false)...) {
		if c.isFlag(word) && (name == f.Name || slices.Contains(f.Aliases, name) || word == "-"+string(f.Short)) {
			return f
		}
	}
	return nil
}

// positional returns the argument that comes next, if any.
func (c *cursor) positional() *kong.Positional {
	for i, p := range c.command.Positional {
		if i == c.arguments || p.IsCumulative() {
			return p
		}
	}
	return nil
}

var (
	namesFolder = regexp.MustCompile(`(?i)^DIR$`)
	namesFile   = regexp.MustCompile(`FILE|MODEL|PREFIX|TEXT|CORPUS`)
)

// offerValues completes a flag's or an argument's value. lead is any text before the value in the same word, such as
// "--head=".
func offerValues(v *kong.Value, lead, typed string) (o offer) {
	if v.IsSlice() { // earlier items of the list stay
		lead = typed[:max(len(lead), strings.LastIndex(typed, ",")+1)]
	}
	switch names := choices(v); {
	case len(names) > 0:
		for _, name := range names {
			o.add(typed, lead+name, "")
		}
	case namesFolder.MatchString(v.Tag.PlaceHolder) || namesFolder.MatchString(v.Name):
		return anyFolder
	case namesFile.MatchString(v.Tag.PlaceHolder) || v.Flag == nil:
		return anyFile
	}
	return o
}

// libraryNames lists the values of the flags that the library validates, which are therefore not enums here. Completion
// offers only the values that the flag's help text mentions, since those differ between commands.
var libraryNames = map[string]string{
	"decay":     "linear inverse-sqrt none",
	"dtype":     "f32 bf16 int8",
	"freeze":    "embeddings encoder decoder",
	"head":      "softmax vmf",
	"layer":     "transformer lstm",
	"metric":    "bleu chrf chrf++ ter",
	"optimiser": "muon adam radam",
	"part":      "test dev",
	"preset":    "tiny small base lstm",
	"recipe":    "default paper",
	"sharing":   "family bilingual one-to-many many-to-one one-to-one",
	"tokenize":  "13a intl zh char none",
	"vmf-loss":  "released 2019 surrogate cosine",
}

// choices returns the possible values of a flag or argument, if they are a fixed set.
func choices(v *kong.Value) []string {
	switch {
	case v.Enum != "":
		return v.EnumSlice()
	case v.Name == "isa":
		return column(kernels.Available(), func(isa kernels.ISA) string { return string(isa) })
	case v.Target.Type() == reflect.TypeFor[document.Format]():
		return formatNames()
	case v.Name == "method":
		return column(mt.Methods(), func(m mt.Method) string { return string(m) })
	}
	return slices.DeleteFunc(strings.Fields(libraryNames[v.Name]), func(name string) bool { return !strings.Contains(v.Help, name) })
}

func formatNames() []string {
	names := column(document.Extensions(), func(extension string) string {
		format, _ := document.FormatOf(extension)
		return string(format)
	})
	slices.Sort(names)
	return slices.Compact(names)
}
