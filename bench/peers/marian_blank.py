"""Saves a Marian model with random weights, as transformers lays it out.

usage: marian_blank.py SOURCE TARGET OUT [real]

SOURCE and TARGET are gzipped texts, named *.LANG.gz, to learn SentencePiece on. The network has the shape of
Kindred's tiny preset, or with "real" that of a released OPUS-MT model. Needs transformers, torch and sentencepiece.
"""
import gzip
import json
import pathlib
import sys

import sentencepiece
import torch
from transformers import MarianConfig, MarianMTModel, MarianTokenizer


def blank(folder, texts, pieces, width, hidden, heads, layers, tokens=0, **settings):
    """Returns a tokeniser for the two texts, which are keyed by language, and an untrained model with one table of at least so many tokens."""
    folder.mkdir(parents=True)
    vocabulary = ["</s>", "<unk>"]
    for name, text in zip(["source", "target"], texts.values()):
        with open(folder / f"{name}.spm", "wb") as model:
            sentencepiece.SentencePieceTrainer.train(
                sentence_iterator=iter(text), model_writer=model, vocab_size=pieces, hard_vocab_limit=False, minloglevel=2)
        learned = sentencepiece.SentencePieceProcessor(model_file=str(folder / f"{name}.spm"))
        vocabulary += [learned.id_to_piece(i) for i in range(3, len(learned))]
    vocabulary = list(dict.fromkeys(vocabulary))
    vocabulary += [f"▁unused{i}" for i in range(tokens - 1 - len(vocabulary))] + ["<pad>"]
    (folder / "vocab.json").write_text(json.dumps({piece: i for i, piece in enumerate(vocabulary)}))
    source, target = texts
    tokenizer = MarianTokenizer(*(str(folder / name) for name in ["source.spm", "target.spm", "vocab.json"]), source_lang=source, target_lang=target)
    torch.manual_seed(1)
    return tokenizer, MarianMTModel(MarianConfig(
        d_model=width, encoder_layers=layers, decoder_layers=layers, encoder_attention_heads=heads, decoder_attention_heads=heads,
        encoder_ffn_dim=hidden, decoder_ffn_dim=hidden, activation_function="swish", scale_embedding=True, init_std=0.5 / width**0.5,
        vocab_size=len(vocabulary), pad_token_id=len(vocabulary) - 1, decoder_start_token_id=len(vocabulary) - 1, **settings))


def lines(path):
    return gzip.decompress(pathlib.Path(path).read_bytes()).decode().split("\n")[:-1]


if __name__ == "__main__":
    out = pathlib.Path(sys.argv[3])
    shape = (32000, 512, 2048, 8, 6, 58101) if sys.argv[4:] == ["real"] else (3000, 128, 256, 4, 4)
    for part in blank(out, {path.split(".")[-2]: lines(path) for path in sys.argv[1:3]}, *shape):
        part.save_pretrained(out)
