#!/usr/bin/env bash
# Runs the studies of docs/results.md. The same command again resumes.
#
# usage: varieties.sh DATA OUT [STUDY...]
#
# DATA holds the folders l10n-nb, l10n-ru, l10n-ar, tatoeba and oldi-seed. A STUDY is a plan in varieties/;
# the default is all of them. KINDRED names the binary, if it is not on the path.
# The Nynorsk study needs Apertium with its nob-nno rules (Debian's apertium-nno-nob).
set -euo pipefail
data=$(realpath "$1") out=$2 kindred=${KINDRED:-kindred} plans=$(dirname "$0")/varieties
shift 2
[ $# -gt 0 ] || set -- nynorsk east-slavic everyday arabic

# The plans read from one folder, which has the corpora and what is made of them.
mkdir -p "$out/data"
ln -sfn "$data"/{l10n-nb,l10n-ru,tatoeba} "$out/data"

prepare() {
	case $1 in
	nynorsk) # A blank line keeps Apertium from joining two sentences.
		"$kindred" adapt --from en --standard nb --variety nn --method sup --optimiser adam --out "$out/sup" --stages "$out/stages" \
			--train "$data/l10n-nb/train.en-nb" --mono "$data/l10n-nb/mono.nn.gz"
		"$kindred" translate --raw --model "$out/sup/model.kin" "$data/l10n-nb/test.en-nn.en.gz" |
			sed '$!G' | apertium -u nob-nno | sed -n 'p;n' >"$out/data/apertium.nn"
		;;
	arabic)
		for side in en ar; do
			cat "$data"/{tatoeba,l10n-ar}/train.en-ar.$side.gz >"$out/data/train.en-ar.$side.gz"
		done
		cat "$data/tatoeba/mono.arz.gz" "$data/oldi-seed/train.arz.gz" >"$out/data/mono.arz.gz"
		;;
	esac
}

for study; do
	prepare "$study"
	"$kindred" study variety "$plans/$study.toml" --data "$out/data" --out "$out/$study" --stages "$out/stages"
done
