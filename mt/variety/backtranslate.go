package variety

import (
	"context"
	"slices"
	"time"

	"github.com/kindred-mt/kindred/mt/progress"
	"github.com/kindred-mt/kindred/mt/search"
)

// BackTranslate translates the variety's text as if it were the standard. Where
// the model runs on to the length limit the source is left empty, since a
// trainer skips such a pair and would learn nothing good from it.
func BackTranslate(ctx context.Context, reverse *search.Translator, text []string, report progress.Func) ([]string, error) {
	sources, tokens, start := make([]string, 0, len(text)), 0, time.Now()
	for chunk := range slices.Chunk(text, 512) {
		translations, err := reverse.Translate(ctx, chunk, search.Options{})
		if err != nil {
			return nil, err
		}
		for _, t := range translations {
			if tokens += t.Tokens; t.Cut {
				t.Text = ""
			}
			sources = append(sources, t.Text)
		}
		report.Send(progress.Event{Done: int64(len(sources)), Total: int64(len(text)), TokensPerS: float64(tokens) / max(time.Since(start).Seconds(), 1e-9)})
	}
	return sources, nil
}
