package pipeline

import (
	"context"
	"slices"
	"time"

	"github.com/kindred-mt/kindred/internal/decode"
	"github.com/kindred-mt/kindred/internal/ranks"
	"github.com/kindred-mt/kindred/internal/rate"
	"github.com/kindred-mt/kindred/mt/internal/stage"
	"github.com/kindred-mt/kindred/mt/model"
	"github.com/kindred-mt/kindred/mt/progress"
	"github.com/kindred-mt/kindred/mt/search"
	"github.com/kindred-mt/kindred/tensor"
)

// Translating says how a network translates a long text, to make synthetic pairs.
type Translating struct {
	Stage string
	Model *model.Seq2Seq
	Key   stage.Key // identifies the model
	F32   bool      // decode in f32, and not in the device's fastest precision
	Beam  int       // 0 is the search's default
	// Filter leaves out a translation that reached the length limit, or that lost a character to the unknown token.
	Filter bool

	Minutes  float64   // the limit on the whole run, or 0
	Deadline time.Time // of this stage, if there is such a limit
}

// TranslateText returns a translation for each line, or an empty string if the deadline passed first or the filter left it out.
func (p *Pipeline) TranslateText(ctx context.Context, t Translating, text []string) (all []string, err error) {
	var precision tensor.DType
	if t.F32 {
		precision, t.Key = tensor.F32, stage.Join(t.Key, stage.Of(tensor.F32))
	}
	if t.Beam != 0 || t.Filter {
		t.Key = stage.Join(t.Key, stage.Of(t.Beam), stage.Of(t.Filter))
	}
	// The text is translated in shards, each cached as a stage, so that a killed run loses minutes at most. Under a time
	// limit, the whole text is one shard. Otherwise a resumed run could translate shards that the first run had no time
	// for, and a later stage would resume its checkpoint on different training data.
	shardLines := 20_000
	if t.Minutes > 0 {
		shardLines, t.Key = max(len(text), 1), stage.Join(t.Key, stage.Of(t.Minutes))
	}
	translator := decode.NewTranslator(p.Device, t.Model, precision)
	for shard := range slices.Chunk(text, shardLines) {
		key := stage.Join(Revision, t.Key, stage.Text(shard))
		translations, err := p.Lines(t.Stage+".gz", key, len(shard), func(report progress.Func) ([]string, error) {
			return p.translateShard(ctx, t, translator, shard, func(e progress.Event) {
				e.Done, e.Total = e.Done+int64(len(all)), int64(len(text))
				report(e)
			})
		})
		if err != nil {
			return nil, err
		}
		all = append(all, translations...)
	}
	return all, nil
}

// translateShard translates groups of lines until all are done or the deadline has passed. Each group takes lines at even
// intervals, so the finished groups are a representative sample of the shard.
func (p *Pipeline) translateShard(ctx context.Context, t Translating, translator *decode.Translator, shard []string, report progress.Func) ([]string, error) {
	groupLines := 2048
	if !t.Deadline.IsZero() {
		groupLines = 256
	}
	translations, groups := make([]string, len(shard)), (len(shard)-1)/(groupLines*p.Ranks.Size())+1
	done, tokens, start := 0, 0, time.Now()
	for first := range groups {
		var group []string
		for i := first; i < len(shard); i += groups {
			group = append(group, shard[i])
		}
		results, err := ranks.Divide(p.Ranks, group, func(share []string) ([]search.Translation, error) {
			return translator.Translate(ctx, share, search.Options{Beam: t.Beam})
		})
		if err != nil {
			return nil, err
		}
		for i, result := range results {
			if tokens += result.Tokens; !t.Filter || !result.Cut && !result.UnknownToken {
				translations[first+i*groups] = result.Text
			}
		}
		done += len(group)
		report(progress.Event{Done: int64(done), TokensPerS: rate.Since(tokens, start)})
		if done < len(shard) && !t.Deadline.IsZero() && p.Ranks.Any(time.Now().After(t.Deadline)) {
			p.Progress.Notef("there was time to translate %d of %d lines", done, len(shard))
			break
		}
	}
	return translations, nil
}
