"""Trains models with the real SentencePiece, and records what it does with them.

    peer.py store      rewrites reference.json.gz, from generated text
    peer.py compare    reads {"Train": {language: lines}, "Test": lines} and prints the same kind of record

A record is a list of {Name, Model, Encoded, Decoded}. Bytes are in base64.
"""

import base64
import gzip
import io
import json
import random
import sys
import tempfile
from pathlib import Path

import sentencepiece as spm

USER_DEFINED = ["<sep>", "<sep>>", "the", "ing", "①", "a b", "ст", "\ufffd!"]

AWKWARD = [
    "", " ", "   ", "\t", "a", " a ", "  the   cat  sat ", "a\tb\nc\r\n", "\x00", "a\x00b", "\x01", " \x01 ", "\x7f\x1b[0m",
    "\u00a0a\u2003\u3000b\u200b\ufeff", "▁", "a▁", "▁▁a ▁ b▁▁", "ﬁ ① ㍿ ｶﾞ Ａ ½ ™ … \ufdfa", "´a ¨", "e\u0301 и\u0306 \u1112\u1161\u11ab",
    "<s></s><unk><0x41>", "<sep><sep>> <sep", "a b  a  b", "🙂🙂 a🙂b 漢字", "\ufffd", "\ufffd!", "\U0010ffff", "." * 41, "a" * 70, "ta" * 33,
]
INVALID = [b"\xff", b"\xff!", b"a\xc3", b"\xe2\x96", b"\x80\x80 a", b"\xc0\xaf", b"\xed\xa0\x80", b"\xf4\x90\x80\x80", b"e\xcc"]
ODD_PIECES = ["▁", "▁", "", " ", "<s>", "</s>", "<unk>", "▁lacking▁", "🙂", "<sep>", "<0x41>", "<0x20>", "<0xe2>", "<0xE2>", "<0x96>", "<0x81>", "<0xFF>"]


def train(lines, **settings):
    model = io.BytesIO()
    spm.SentencePieceTrainer.train(sentence_iterator=iter(lines), model_writer=model, hard_vocab_limit=False, num_threads=1, minloglevel=2, **settings)
    return spm.SentencePieceProcessor(model_proto=model.getvalue())


def pieces_of(model):
    return [model.id_to_piece(i) for i in range(len(model))]


def record(name, model, texts, sequences=()):
    encoded = []
    for text in texts:
        pieces = [piece.decode() for piece in model.encode(text, out_type=str)]
        encoded.append({"Text": text, "Pieces": pieces, "Decoded": decode(model, pieces)})
    decoded = [{"Pieces": pieces, "Decoded": decode(model, pieces)} for pieces in sequences]
    return {"Name": name, "Model": model.serialized_model_proto(), "Encoded": encoded, "Decoded": decoded}


def decode(model, pieces):
    return model.decode_pieces(pieces) if pieces else ""


def dump(records):
    return json.dumps(records, ensure_ascii=False, default=lambda data: base64.b64encode(data).decode()).encode()


def compare():
    job = json.load(sys.stdin)
    texts = [line.encode() for line in job["Test"]]

    def lines(languages):
        return [line for language in languages.split() for line in job["Train"][language]]

    models = {
        "unigram without Arabic": train(lines("en de ru be th zh"), vocab_size=6000),
        "bpe without Thai": train(lines("en de ru be ar zh"), vocab_size=4000, model_type="bpe"),
        "byte fallback": train(lines("en be ar"), vocab_size=2000, byte_fallback=True, user_defined_symbols=USER_DEFINED),
    }
    sys.stdout.buffer.write(dump([record(name, model, texts) for name, model in models.items()]))


def small_models(lines, rules):
    """Yields named models. Only the first has the default map, which is large."""
    yield "nmt_nfkc", train(lines, vocab_size=200)
    variants = {
        "byte fallback": dict(byte_fallback=True, vocab_size=400, user_defined_symbols=USER_DEFINED),
        "user-defined": dict(user_defined_symbols=USER_DEFINED, unk_surface="<?>"),
        "unused": {},
        "suffix": dict(treat_whitespace_as_suffix=True),
        "no prefix": dict(add_dummy_prefix=False),
        "all spaces": dict(remove_extra_whitespaces=False, allow_whitespace_only_pieces=True),
        "no prefix, all spaces": dict(add_dummy_prefix=False, remove_extra_whitespaces=False),
        "across words": dict(split_by_whitespace=False, normalization_rule_tsv="", normalization_rule_name="identity"),
        "denormaliser": dict(denormalization_rule_tsv=rules),
        "plain spaces": {},
    }
    for kind in "unigram", "bpe":
        for name, settings in variants.items():
            model = train(lines, **dict(model_type=kind, vocab_size=150, normalization_rule_tsv=rules) | settings)
            if name == "unused":
                model.set_vocabulary(pieces_of(model)[::2])
            if name == "plain spaces":
                # The trainer refuses escape_whitespaces=False, so the field is appended.
                model = spm.SentencePieceProcessor(model_proto=model.serialized_model_proto() + b"\x1a\x02\x28\x00")
            yield f"{kind}, {name}", model


def store():
    draw = random.Random(1)
    syllables = "a ta the ing an cat s o re . .. , ст во да й ка é".split()
    words = ["".join(draw.choices(syllables, k=draw.randint(1, 4))) for _ in range(300)]
    lines = [" ".join(draw.choices(words, k=draw.randint(1, 9))) for _ in range(400)]
    awkward = [text.encode() for text in AWKWARD] + INVALID
    parts = awkward + [word.encode() for word in words[:30]] + [b" "] * 20
    texts = awkward + [line.encode() for line in lines[:10]] + [b"".join(draw.choices(parts, k=4)) for _ in range(30)]
    rules = {"\t": " ", "\x01": "", "ﬁ": "fi", "①": "1", "´": " \u0301", "e\u0301": "é", "...": "…", "™": "  t  m ", "ta": "at"}

    def code_points(text):
        return " ".join(f"{ord(char):X}" for char in text)

    with tempfile.NamedTemporaryFile("w", suffix=".tsv") as file:
        file.writelines(f"{code_points(old)}\t{code_points(new)}\n" for old, new in rules.items())
        file.flush()
        records = []
        for name, model in small_models(lines, file.name):
            choices = ODD_PIECES + draw.sample(pieces_of(model), 10)
            sequences = [["▁", "▁", "▁a"], ["<s>", "▁a"]] + [draw.choices(choices, k=draw.randint(1, 6)) for _ in range(40)]
            records.append(record(name, model, texts, sequences))
    Path(__file__).with_name("reference.json.gz").write_bytes(gzip.compress(dump(records), mtime=0))


{"store": store, "compare": compare}[sys.argv[1]]()
