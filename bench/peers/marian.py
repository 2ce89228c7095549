"""Checks kindred import and export against transformers, on a Marian model that it trains briefly.

usage: marian.py KINDRED DATA OUT [STEPS]

DATA holds {train,dev}.en-ru.{en,ru}.gz. Needs transformers, torch and sentencepiece.
"""
import gzip
import json
import pathlib
import random
import subprocess
import sys

import sentencepiece
import torch
from transformers import MarianConfig, MarianMTModel, MarianTokenizer

kindred, data, out = sys.argv[1], pathlib.Path(sys.argv[2]), pathlib.Path(sys.argv[3])
steps = int(sys.argv[4]) if len(sys.argv) > 4 else 1500


def lines(name):
    return gzip.decompress((data / f"{name}.gz").read_bytes()).decode().split("\n")[:-1]


def run(*args):
    return subprocess.run([kindred, *map(str, args)], check=True, stdout=subprocess.PIPE, text=True).stdout


def train(folder):
    folder.mkdir(parents=True)
    pairs = [pair for pair in zip(lines("train.en-ru.en"), lines("train.en-ru.ru")) if len(pair[0]) < 60]
    tokens = ["</s>", "<unk>"]
    for name, text in zip(["source", "target"], zip(*pairs)):
        with open(folder / f"{name}.spm", "wb") as model:
            sentencepiece.SentencePieceTrainer.train(sentence_iterator=iter(text[:10000]), model_writer=model, vocab_size=1000, minloglevel=2)
        pieces = sentencepiece.SentencePieceProcessor(model_file=str(folder / f"{name}.spm"))
        tokens += [pieces.id_to_piece(i) for i in range(3, len(pieces))]
    tokens = list(dict.fromkeys(tokens)) + ["<pad>"]
    (folder / "vocab.json").write_text(json.dumps({piece: i for i, piece in enumerate(tokens)}))
    tokenizer = MarianTokenizer(*(str(folder / name) for name in ["source.spm", "target.spm", "vocab.json"]), source_lang="en", target_lang="ru")
    torch.manual_seed(1)
    random.seed(1)
    model = MarianMTModel(MarianConfig(
        d_model=64, encoder_layers=2, decoder_layers=2, encoder_attention_heads=4, decoder_attention_heads=4, encoder_ffn_dim=128,
        decoder_ffn_dim=128, activation_function="swish", scale_embedding=True, dropout=0.0, init_std=0.06,
        vocab_size=len(tokens), pad_token_id=len(tokens) - 1, decoder_start_token_id=len(tokens) - 1))
    optimiser = torch.optim.Adam(model.parameters(), betas=(0.9, 0.98))
    pairs.sort(key=lambda pair: len(pair[1]))
    for step in range(steps):
        first = random.randrange(len(pairs) - 1000)
        source, target = zip(*random.sample(pairs[first:first + 1000], 48))
        batch = tokenizer(list(source), text_target=list(target), padding=True, return_tensors="pt")
        batch["labels"][batch["labels"] == tokenizer.pad_token_id] = -100
        optimiser.param_groups[0]["lr"] = 5e-3 * min((step + 1) / 100, 1 - step / steps)
        optimiser.zero_grad()
        model(**batch).loss.backward()
        optimiser.step()
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)


def compare(label, folder, model_file):
    """Counts equal greedy outputs. A line that Kindred cuts at its length limit is cut at the same place for transformers."""
    source = lines("dev.en-ru.en")
    ours = [json.loads(line) for line in run("translate", "--model", model_file, "--beam", 1, "--dtype", "f32", "--json", data / "dev.en-ru.en.gz").split("\n")[:-1]]
    tokenizer, model = MarianTokenizer.from_pretrained(folder), MarianMTModel.from_pretrained(folder)
    same = 0
    for first in range(0, len(source), 50):
        part = ours[first:first + 50]
        written = model.generate(
            **tokenizer(source[first:first + 50], padding=True, return_tensors="pt"), num_beams=1, max_length=max(t["tokens"] for t in part) + 3,
            bad_words_ids=[[tokenizer.pad_token_id]], forced_eos_token_id=None)
        for ids, t in zip(written, part):
            same += tokenizer.decode(ids[:1 + t["tokens"]] if t["cut"] else ids, skip_special_tokens=True) == t["text"]
    print(f"{label}: {same} of {len(source)} lines are the same; {len({t['text'] for t in ours})} are distinct, and {sum(t['cut'] for t in ours)} were cut")


train(out / "trained")
run("import", out / "trained", "--out", out / "imported.kin")
compare("imported", out / "trained", out / "imported.kin")
run("train", "--init", out / "imported.kin", "--from", "en", "--to", "ru", "--train", data / "train.en-ru", "--steps", 100, "--rate", 1e-3, "--out", out / "tuned")
run("export", out / "tuned/model.kin", "--out", out / "exported")
compare("fine-tuned and exported", out / "exported", out / "tuned/model.kin")
