"""Writes two tiny Marian folders with random weights, and what transformers makes of a few sentences.

Needs transformers, torch and sentencepiece. Run it in this folder.
"""
import io
import json
import pathlib

import sentencepiece
import torch
from transformers import MarianConfig, MarianMTModel, MarianTokenizer

SOURCE = ["the cat sleeps on the mat", "a dog sees the cat", "the  mat is é"]
TARGET = ["кот спит на коврике", "собака видит кота", "коврик там"]


def pieces(path, text, size):
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(text), model_writer=model, vocab_size=size, hard_vocab_limit=False,
        normalization_rule_name="identity", minloglevel=2)
    path.write_bytes(model.getvalue())
    processor = sentencepiece.SentencePieceProcessor(model_proto=model.getvalue())
    return [processor.id_to_piece(i) for i in range(3, len(processor))]


def write(name, separate, tag, **settings):
    folder = pathlib.Path(name)
    folder.mkdir(exist_ok=True)
    source, target = pieces(folder / "source.spm", SOURCE[:2], 24), pieces(folder / "target.spm", TARGET, 28)
    if separate:  # and with the special tokens in other places than OPUS-MT has them
        lists = {"vocab.json": ["<unk>", "<pad>", "</s>"] + source, "target_vocab.json": ["<unk>", "<pad>"] + target + ["</s>"]}
    else:
        lists = {"vocab.json": ["</s>", "<unk>", ">>rus<<", ">>bel_Latn<<", ">>bel<<"] + sorted(set(source + target)) + ["<pad>"]}
    for file, tokens in lists.items():
        (folder / file).write_text(json.dumps({piece: i for i, piece in enumerate(tokens)}))
    written = lists.get("target_vocab.json", lists["vocab.json"])
    tokenizer = MarianTokenizer(
        *(str(folder / file) for file in ["source.spm", "target.spm", *lists]),
        source_lang="en", target_lang="zle" if tag else "ru", separate_vocabs=separate)
    (folder / "tokenizer_config.json").write_text(json.dumps(
        {"source_lang": tokenizer.source_lang, "target_lang": tokenizer.target_lang, "separate_vocabs": separate}))

    torch.manual_seed(1)
    pad = written.index("<pad>")
    model = MarianMTModel(MarianConfig(
        d_model=8, encoder_layers=2, decoder_layers=1, encoder_attention_heads=2, decoder_attention_heads=2,
        encoder_ffn_dim=12, decoder_ffn_dim=12, vocab_size=len(lists["vocab.json"]), decoder_vocab_size=len(written),
        share_encoder_decoder_embeddings=not separate, pad_token_id=pad, decoder_start_token_id=pad,
        eos_token_id=written.index("</s>"), forced_eos_token_id=None, **settings)).eval()
    with torch.no_grad():
        for key, weight in model.state_dict().items():
            if "embed_positions" not in key:
                weight.copy_((torch.randn_like(weight) * 0.5).half())
    cases = []
    for line, translation in zip(SOURCE, TARGET):
        prefix = ["<pad>"] + [p for p in tokenizer.spm_target.encode(translation, out_type=str)]
        logits = model(**tokenizer(tag + line, return_tensors="pt"), decoder_input_ids=torch.tensor([[written.index(p) for p in prefix]])).logits
        last = logits[0, -1].log_softmax(-1).tolist()
        cases.append({"source": line, "prefix": translation, "next": {p: round(x, 6) for p, x in zip(written, last)}})
    (folder / "want.json").write_text(json.dumps(cases, ensure_ascii=False))

    if separate:
        model.config.save_pretrained(folder)
        torch.save({k: v for k, v in model.state_dict().items() if "embed_positions" not in k}, folder / "pytorch_model.bin")
    else:
        model.half().save_pretrained(folder)
        (folder / "README.md").write_text("---\nlanguage:\n- en\nlicense: apache-2.0\n---\n")


write("shared", False, ">>bel<< ", activation_function="swish", scale_embedding=True)
write("separate", True, "")
