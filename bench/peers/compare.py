#!/usr/bin/env python3
"""Runs Kindred and its peers in turn, and prints a Markdown table of the ratios.

usage: compare.py KINDRED LIBOPENBLAS [THREADS [ROUNDS]]

Each figure is the median over the rounds, and so is each ratio.
"""
import json
import os
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from statistics import median

HERE = Path(__file__).parent
# Where these are set, they hold OpenBLAS to an older kernel.
ENVIRONMENT = {k: v for k, v in os.environ.items() if k not in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")}


def results(*command):
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, env=ENVIRONMENT).stdout
    return [json.loads(line) for line in output.splitlines()]


def main(kindred, openblas, threads="2", rounds="5"):
    rows, flags = defaultdict(list), ("--threads", threads)
    for _ in range(int(rounds)):
        ours, theirs = results(kindred, "bench", "gemm", "--json", *flags), results(sys.executable, HERE / "gemm.py", threads, openblas)
        for a, b in zip(ours, theirs, strict=True):
            rows["GEMM {} × {} × {}, GFLOP/s".format(*a["shape"]), "OpenBLAS"].append((a["gflops"], b["openblas_f32"]))
        for preset in ("tiny", "small"):
            [a] = results(kindred, "bench", "train", "--preset", preset, "--json", *flags)
            [b] = results(sys.executable, HERE / "torch_train.py", preset, *flags)
            rows[f"Training {preset}, target tokens/s", "PyTorch"].append((a["target_tokens_per_s"], b["target_tokens_per_s"]))
    print("| Work, in f32 | Kindred | Peer | Ratio | Range |\n| --- | ---: | ---: | ---: | ---: |")
    for (work, peer), pairs in rows.items():
        ours, theirs = (median(side) for side in zip(*pairs))
        ratios = [a / b for a, b in pairs]
        print(f"| {work} | {ours:,.0f} | {peer} {theirs:,.0f} | {median(ratios):.2f} | {min(ratios):.2f}–{max(ratios):.2f} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
