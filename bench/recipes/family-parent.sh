#!/usr/bin/env bash
# The tables of a family on a released model in docs/results.md.
#
#   family-parent.sh DATA OUT [RUN...]   RUN is family, bilingual, one-to-one, paired, scarce, synthetic or added; all by default
#
# DATA holds oldi-seed/train.LANG.gz and flores200/devtest.LANG.gz. KINDRED names the binary, PARENT a model or folder of
# t5-small, and STEPS the length of the three long trainings, if it is not the default's 5 epochs.
set -euo pipefail
data=$1 out=$2
shift 2
kindred=${KINDRED:-kindred} parent=${PARENT:-hf://google-t5/t5-small}
languages=(fur lij sc vec)

# The folder scarce has only every twelfth pair of Venetian, up to 500, and the next 100 such lines to validate on.
mkdir -p "$out"/{corpora,scarce}
for language in "${languages[@]}"; do
	for side in en "$language"; do
		name=en-$language.$side
		gzip -dc "$data/oldi-seed/train.$side.gz" >"$out/corpora/train.$name"
		awk 'NR % 60 == 6 && NR <= 6000' "$out/corpora/train.$name" >"$out/scarce/dev.$name"
		awk -v all="${language/vec/}" 'all ? NR % 60 != 6 : NR % 12 == 0 && NR <= 6000' "$out/corpora/train.$name" >"$out/scarce/train.$name"
	done
done

# train NAME FOLDER FLAG...
train() {
	time "$kindred" family train --parent "$parent" --standard fr --stages "$out/stages" --validate-every 1000 --out "$out/$1" --data "$out/$2" "${@:3}"
}

# translate NAME LANGUAGE...
translate() {
	for language in "${@:2}"; do
		"$kindred" translate --model "$out/$1/model.kin" --from en --to "$language" "$data/flores200/devtest.en.gz" >"$out/$1/devtest.$language"
		compare "$language" "$1"
	done
}

# compare LANGUAGE NAME... scores systems, and tests each against the first.
compare() {
	local language=$1 files=()
	for name in "${@:2}"; do files+=("$out/$name/devtest.$language"); done
	"$kindred" score --metric chrf++,bleu ${3:+--paired} --ref "$data/flores200/devtest.$language.gz" "${files[@]}"
}

for run in ${*:-family bilingual one-to-one paired scarce synthetic added}; do
	case $run in
	family | bilingual | one-to-one)
		train "$run" corpora --sharing "$run" ${STEPS:+--steps "$STEPS"}
		translate "$run" "${languages[@]}"
		;;
	paired) for language in "${languages[@]}"; do compare "$language" family bilingual one-to-one; done ;;
	scarce)
		train scarce-alone scarce --pairs en-vec --real-only
		train scarce-real scarce --steps 1400 --temperature 2.5 --real-only
		train scarce-family scarce --steps 1400 --temperature 2.5
		for name in scarce-{alone,real,family}; do translate "$name" vec; done
		compare vec scarce-{alone,real,family}
		;;
	synthetic)
		awk 'NR % 2' "$out/scarce/train.en-fur.en" >"$out/scarce/mono.en"
		train synthetic scarce --pairs en-vec
		translate synthetic vec
		rm "$out/scarce/mono.en"
		;;
	added)
		train three scarce --pairs en-fur,en-lij,en-sc --steps 900
		time "$kindred" family add --model "$out/three/model.kin" --validate-every 1000 --out "$out/added" --data "$out/corpora" --epochs 3
		translate added vec
		wc -c "$out"/{three,added}/model.kin
		compare vec family added
		;;
	*) echo "unknown run $run" >&2 && exit 2 ;;
	esac
done
