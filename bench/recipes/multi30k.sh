#!/usr/bin/env bash
# Trains the Transformer-Tiny of Wu et al. (2021) on Multi30k English-German, and
# scores it on test2016. The published figure is 41.02 BLEU.
#
# usage: multi30k.sh DATA OUT [published|muon] [TRAINING FLAG...]
#
# DATA holds {train,dev,test}.{en,de}.gz, lower-cased and tokenised as Multi30k
# distributes them. The published recipe is the default, and muon is a far shorter one.
# KINDRED names the binary, if it is not on the path. The same command again resumes.
# docs/results.md lists where this differs from the original.
set -euo pipefail
data=$1 out=$2 kindred=${KINDRED:-kindred} recipe=published
shift 2
case ${1:-} in published | muon) recipe=$1 && shift ;; esac

if [ "$recipe" = muon ]; then
	flags=(--optimiser muon --dropout 0.2 --weight-decay 0.1 --rate 0.006 --batch-tokens 3072 --epochs 18 --validate-every 200)
else # An epoch is 55 updates, so validation comes once an epoch.
	flags=(--optimiser adam --dropout 0.3 --label-smoothing 0.1 --weight-decay 0 --clip 25 --seed 1
		--rate 0.005 --warmup 2000 --decay inverse-sqrt --batch-tokens 4096 --accumulate 2
		--steps 8000 --validate-every 55 --patience 10 --average 10)
fi
"$kindred" train --from en --to de --train "$data/train" --dev "$data/dev" --out "$out" \
	--preset tiny --post-norm --joint-vocabulary --merges 10000 --copying 0 --concatenation 0 "${flags[@]}" "$@"
trained=$SECONDS

"$kindred" translate --raw --model "$out/model.kin" --beam 5 "$data/test.en.gz" --out "$out/test.hyp"
"$kindred" score --ref "$data/test.de.gz" --metric bleu --tokenize none "$out/test.hyp"
echo "wall time: $SECONDS s, of which training $trained s"
