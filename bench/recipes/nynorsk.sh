#!/usr/bin/env bash
# Adapts English-Bokmål to Nynorsk by both methods, and scores each beside its parent.
#
# usage: nynorsk.sh DATA OUT
#
# DATA holds train.en-nb.{en,nb}.gz, mono.nn.gz, and {dev,test}.en-nn.{en,nn}.gz.
# KINDRED names the binary, if it is not on the path.
set -euo pipefail
data=$1 out=$2 kindred=${KINDRED:-kindred}

for method in softmax langvar; do
	time "$kindred" adapt --from en --standard nb --variety nn --method $method \
		--train "$data/train.en-nb" --mono "$data/mono.nn.gz" --out "$out/$method" --stages "$out/stages"
done

for split in dev test; do
	for model in {softmax,langvar}/{parent,model}; do
		"$kindred" translate --model "$out/$model.kin" "$data/$split.en-nn.en.gz" --out "$out/$model.$split.nn"
	done
	"$kindred" score --ref "$data/$split.en-nn.nn.gz" "$out"/{softmax,langvar}/{parent,model}.$split.nn
done
