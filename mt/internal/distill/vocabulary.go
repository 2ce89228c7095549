package distill

import (
	"slices"

	"github.com/kindred-mt/kindred/internal/dataset"
	"github.com/kindred-mt/kindred/mt/model"
	"github.com/kindred-mt/kindred/tokenize"
)

// vocabularies returns the student's tokenisers, which keep the given number of the teacher's pieces between them. If the
// teacher has one tokeniser for both languages, so has the student.
func vocabularies(teacher *model.Seq2Seq, pairs dataset.Parallel, pieces int) (source, target tokenize.Codec, err error) {
	prefix, start := slices.Concat(teacher.Target.Prefix, teacher.Source.Prefix), teacher.Target.Start
	if teacher.Source.Tokenizer == teacher.Target.Tokenizer {
		source, err = tokenize.Shrink(teacher.Source.Tokenizer, slices.Concat(pairs.Source, pairs.Target), pieces, slices.Concat(prefix, start))
		return source, source, err
	}
	if source, err = tokenize.Shrink(teacher.Source.Tokenizer, pairs.Source, pieces/2, prefix); err != nil {
		return nil, nil, err
	}
	target, err = tokenize.Shrink(teacher.Target.Tokenizer, pairs.Target, pieces-pieces/2, start)
	return source, target, err
}
