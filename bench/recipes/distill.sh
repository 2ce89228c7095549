#!/usr/bin/env bash
# Distils t5-small into French in at most three hours on two cores, and scores the teacher and the student on FLORES-101 dev.
#
# usage: distill.sh DATA OUT [short]
#
# DATA holds flores101, and the corpora that are named below. With "short", it makes the run of a quarter of an hour that
# docs/results.md reports. KINDRED names the binary, if it is not on the path. The same command again resumes.
set -euo pipefail
data=$1 out=$2 length=${3:-full} kindred=${KINDRED:-kindred}
mkdir -p "$out"
[ -e "$out/teacher.kin" ] || "$kindred" import hf://google-t5/t5-small --out "$out/teacher.kin"

wikipedia=$data/wikineural/mono.en.gz news=$data/global-voices/train.en-ca.en.gz seed=$data/oldi-seed/train.en.gz
if [ "$length" = short ]; then
	{
		gzip -dc "$wikipedia" | awk 'NR <= 8000'
		gzip -dc "$news" | shuf -n 5000 --random-source="$out/teacher.kin"
		gzip -dc "$seed" | awk 'NR % 3 == 0'
	} >"$out/en.txt"
	flags=(--beam 1 --epochs 3 --threads 1)
else
	gzip -dc "$wikipedia" "$news" "$seed" "$data"/tatoeba/train.en-*.en.gz "$data"/multi30k/train.en.gz \
		"$data"/bible/train.en-nb.en.gz >"$out/en.txt"
	flags=(--minutes 180 --threads 2)
fi
"$kindred" distill --model "$out/teacher.kin" --to fr --source-mono "$out/en.txt" --out "$out" "${flags[@]}"

for model in teacher model; do
	time "$kindred" translate --model "$out/$model.kin" --to fr --beam 1 --raw --threads 1 "$data/flores101/dev.en.gz" >"$out/$model.fr"
	"$kindred" score --metric bleu,chrf++ --ref "$data/flores101/dev.fr.gz" "$out/$model.fr"
done
