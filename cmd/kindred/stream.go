package main

import (
	"context"
	"io"
	"iter"
	"time"

	"github.com/kindred-mt/kindred/internal/linewrap"
)

// availableLines yields groups of up to size lines that have already arrived. It never delays a line to wait for more, so a
// file fills whole batches and a person who is typing gets each answer at once. The groups start at one line and grow by a
// factor, so that the first output of a long file appears quickly. The exception is a line that may be hard-wrapped, which waits a
// moment for the rest of its sentence.
func availableLines(ctx context.Context, lines iter.Seq2[string, error], size, growth int) iter.Seq2[[]string, error] {
	return func(yield func([]string, error) bool) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		queue := make(chan string, size)
		var failure error // It is set before queue is closed.
		go func() {
			defer close(queue)
			failure = feed(ctx, queue, lines)
		}()
		for most := 1; ; most = min(growth*most, size) {
			select {
			case <-ctx.Done():
				yield(nil, ctx.Err())
				return
			case first, open := <-queue:
				if !open {
					if failure != nil {
						yield(nil, failure)
					}
					return
				}
				group := []string{first}
				for len(group) < most && len(queue) > 0 {
					group = append(group, <-queue)
				}
				if !yield(withRestOfSentence(group, queue), nil) {
					return
				}
			}
		}
	}
}

// withRestOfSentence adds lines to a group while it ends inside what may be a hard-wrapped sentence.
func withRestOfSentence(group []string, queue <-chan string) []string {
	const patience = 100 * time.Millisecond // A program that awaits each answer must still get it.
	for size := len(group); linewrap.Unfinished(group[len(group)-1], len(group)-size); {
		select {
		case line, open := <-queue:
			if !open {
				return group
			}
			group = append(group, line)
		case <-time.After(patience):
			return group
		}
	}
	return group
}

func feed(ctx context.Context, queue chan<- string, lines iter.Seq2[string, error]) error {
	for line, err := range lines {
		if err != nil {
			return err
		}
		select {
		case queue <- line:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

// interruptibly returns a reader of r that fails when the context ends, even while r waits for a terminal or a pipe.
func interruptibly(ctx context.Context, r io.Reader) io.Reader {
	out, in := io.Pipe()
	context.AfterFunc(ctx, func() { in.CloseWithError(ctx.Err()) })
	go func() {
		_, err := io.Copy(in, r)
		in.CloseWithError(err)
	}()
	return out
}
