// Command kindred trains, adapts, runs and scores translators. See kindred --help.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/kindred-mt/kindred/internal/ranks/mpi"
	"github.com/kindred-mt/kindred/internal/version"
	"github.com/kindred-mt/kindred/kernels"
	"github.com/kindred-mt/kindred/mt"
	"github.com/kindred-mt/kindred/mt/progress"
	"github.com/kindred-mt/kindred/tensor"
)

type commandLine struct {
	Demo      demoCommand      `cmd:"" help:"Adapt English-Bokmål to Nynorsk on a built-in synthetic corpus."`
	Train     trainCommand     `cmd:"" help:"Train a translator on parallel text."`
	Adapt     adaptCommand     `cmd:"" help:"Make a translator into a variety, from text in it and a released model or pairs of a relative."`
	Distill   distillCommand   `cmd:"" help:"Make a small, fast student of a model, from text in its source language."`
	Translate translateCommand `cmd:"" help:"Translate text, a document, subtitles or an app's strings, or a folder of them."`
	Score     scoreCommand     `cmd:"" help:"Score translations with BLEU, chrF and TER."`
	Fairness  fairnessCommand  `cmd:"" help:"Measure how evenly one system serves several varieties."`
	Family    familyCommand    `cmd:"" help:"Translate among many languages, with layers shared along their family tree."`
	Serve     serveCommand     `cmd:"" help:"Translate over HTTP, with LibreTranslate's API and a page."`
	Study     studyCommand     `cmd:"" help:"Train and compare several systems, and write a report."`
	Models    modelsCommand    `cmd:"" help:"List released models into a language or its relatives, and what to run next."`
	Import    importCommand    `cmd:"" help:"Make a model file of a released model: OPUS-MT, T5, M2M-100 or NLLB."`
	Export    exportCommand    `cmd:"" help:"Write an imported model back to a folder for transformers."`
	Corpus    corpusCommand    `cmd:"" help:"Prepare parallel corpora."`
	BPE       bpeCommand       `cmd:"" name:"bpe" help:"Learn and apply byte-pair encoding, as subword-nmt does."`
	Vectors   vectorsCommand   `cmd:"" help:"Train, align and query subword skip-gram vectors, in fastText's formats."`
	Info      infoCommand      `cmd:"" help:"Describe this machine's kernels, or a model."`
	Bench     benchCommand     `cmd:"" help:"Measure the engine's speed."`

	Completion completionCommand `cmd:"" help:"Print a script that completes commands and flags in a shell."`

	Device     string           `enum:"cpu,cuda" default:"cpu" help:"Where networks run: cpu, or cuda in a build with that tag." placeholder:"NAME"`
	Threads    int              `help:"Threads to compute on (default: all)." placeholder:"N"`
	ISA        string           `name:"isa" env:"KINDRED_ISA" help:"Kernels to use, of those that kindred info lists (default: the best that the CPU has)." placeholder:"NAME"`
	CPUProfile string           `name:"cpuprofile" help:"Write a profile for go tool pprof." placeholder:"FILE"`
	Trace      string           `help:"Write an execution trace for go tool trace." placeholder:"FILE"`
	Version    kong.VersionFlag `help:"Print the version."`
}

// An env is a command's environment: its device, its standard streams and its progress display.
type env struct {
	ctx     context.Context
	threads int
	device  tensor.Device // nil for the CPU's threads
	in      *os.File
	out     *os.File // data
	report  progress.Func
	job     mpi.Job
}

// A usageError is a mistake on the command line.
type usageError struct{ error }

func main() { os.Exit(run(os.Args[1:])) }

func run(args []string) int {
	log := newDisplay(os.Stderr)
	e := &env{ctx: context.Background(), in: os.Stdin, out: os.Stdout, report: log.show}
	err := e.execute(args)
	log.close()
	return e.job.Leave(exitStatus(err), func() {
		fmt.Fprintf(os.Stderr, "%s: %s\n", e.speaker(), strings.ReplaceAll(err.Error(), "\n", "; "))
	})
}

func exitStatus(err error) int {
	if err == nil {
		return 0
	}
	if _, misuse := errors.AsType[usageError](err); misuse || errors.Is(err, mt.ErrUsage) {
		return 2
	}
	return 1
}

func (e *env) execute(args []string) (err error) {
	debug.SetPanicOnFault(true)
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case tensor.Failure:
			err = cause
		case interface{ Addr() uintptr }:
			err = fmt.Errorf("a memory fault at %#x; was a model file overwritten while in use?", cause.Addr())
		default:
			err = fmt.Errorf("internal error, please report it: %v", cause)
		}
	}()
	var line commandLine
	parser := kong.Must(&line, kong.Name("kindred"), kong.Vars{"version": "kindred " + version.Number},
		kong.Description("Machine translation for languages with almost no parallel text. Start with: kindred demo"),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, NoExpandSubcommands: true}))
	command, err := parser.Parse(args)
	if err != nil {
		return usageError{fmt.Errorf("%w (see --help)", err)}
	}
	if err := refuseRepeats(command); err != nil {
		return err
	}
	const mostThreads = 1024
	if line.Threads < 0 || line.Threads > mostThreads {
		return usageError{fmt.Errorf("--threads must be between 1 and %d", mostThreads)}
	}
	e.threads = line.Threads
	if err := e.join(command); err != nil {
		return err
	}
	if e.threads > 0 { // the limit also applies to the garbage collector and to work outside the kernels
		runtime.GOMAXPROCS(min(e.threads, runtime.GOMAXPROCS(0)))
	}
	if line.ISA != "" {
		if err := kernels.Use(kernels.ISA(line.ISA)); err != nil {
			return usageError{err}
		}
	}
	if err := e.checkRanks(line.Device); err != nil {
		return err
	}
	if line.Device == "cuda" {
		if e.device, err = openGPU(e.job.OnHost); err != nil {
			return err
		}
		defer e.device.Close()
	}
	work := func() error { return command.Run(e) }
	if !e.job.World.Leads() {
		return work()
	}
	return tracer.during(profiler.during(work, line.CPUProfile), line.Trace)()
}

// interruptible runs work that stops cleanly when its context is cancelled. The first Ctrl-C cancels the context, and a
// second ends the process.
func (e *env) interruptible(advice string, work func(context.Context) error) error {
	ctx, stop := signal.NotifyContext(e.ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop)
	err := work(ctx)
	if errors.Is(err, context.Canceled) {
		return errors.New("interrupted; " + advice)
	}
	return err
}
