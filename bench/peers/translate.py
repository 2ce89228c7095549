#!/usr/bin/env python3
"""Times Kindred and CTranslate2 in turn on one T5 model and one text, and prints a row of a Markdown table for each work.

Kindred's time is that of the whole command. Through the server, it runs from starting the process to the last answer.
CTranslate2's time is what ct2_translate.py prints, which leaves out starting Python. A row gives the median seconds, the
median and the range of the ratio, and each side's chrF++.
"""
import argparse
import http.client
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

AVX2 = {"KINDRED_ISA": "avx2", "CT2_FORCE_CPU_ISA": "AVX2", "ONEDNN_MAX_CPU_ISA": "AVX2", "MKL_ENABLE_INSTRUCTIONS": "AVX2"}
# The flags of each work, for Kindred and for the peer.
WORKS = {
    "beam": (["--beam=4"], ["--beam=4"]),
    "full-beam": (["--beam=4", "--full-beam"], ["--beam=4"]),
    "greedy": (["--beam=1"], ["--beam=1"]),
    "server": (["--beam=4"], ["--beam=4", "--batch=1"]),
}
Run = tuple[float, str]  # the seconds and the translation


def output(command: list[str], text: str) -> subprocess.CompletedProcess[str]:
    done = subprocess.run(command, input=text, capture_output=True, encoding="utf-8", check=False)
    if done.returncode:
        sys.exit(f"{' '.join(command)}: {done.stderr}")
    return done


def by_command(args: argparse.Namespace, flags: list[str], text: str) -> Run:
    start = time.perf_counter()
    done = output([args.kindred, "translate", "--model", args.model, "--from", args.source, "--to", args.to, *flags], text)
    return time.perf_counter() - start, done.stdout


def by_server(args: argparse.Namespace, flags: list[str], text: str) -> Run:
    start = time.perf_counter()
    command = [args.kindred, "serve", "--model", args.model, "--listen", "127.0.0.1:0", *flags]
    with subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8") as server:
        try:
            said = server.stderr.readline() if server.stderr else ""
            if not said.startswith("serving at http://"):
                sys.exit(said)
            connection = http.client.HTTPConnection(said.split("//")[1].split()[0])
            translation = ""
            for line in text.splitlines():
                request = json.dumps({"q": line, "source": args.source, "target": args.to}).encode()
                connection.request("POST", "/translate", request, {"Content-Type": "application/json"})
                translation += json.load(connection.getresponse())["translatedText"] + "\n"
            return time.perf_counter() - start, translation
        finally:
            server.terminate()


def by_peer(args: argparse.Namespace, flags: list[str], text: str) -> Run:
    driver = str(Path(__file__).with_name("ct2_translate.py"))
    done = output([sys.executable, driver, args.converted, args.spiece, args.prefix, *flags], text)
    return json.loads(done.stderr.splitlines()[-1])["seconds"], done.stdout


def chrf(args: argparse.Namespace, translation: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "translation")
        path.write_text(translation, "utf-8")
        return output([args.kindred, "score", "--metric", "chrf++", "--ref", args.reference, str(path)], "").stdout.split("chrF2++")[1].split()[0]


def compare(args: argparse.Namespace, work: str, text: str) -> str:
    own_flags, peer_flags = ([*flags, f"--threads={args.threads}"] for flags in WORKS[work])
    translate = by_server if work == "server" else by_command
    rounds = [(translate(args, own_flags, text), by_peer(args, peer_flags, text)) for _ in range(args.rounds)]
    ratios = [theirs[0] / ours[0] for ours, theirs in rounds]
    cells = [Path(args.model).stem, work, "AVX2" if args.avx2 else "best", str(len(text.splitlines()))]
    cells += [f"{median(seconds for seconds, _ in side):.1f}" for side in zip(*rounds, strict=True)]
    cells += [f"{median(ratios):.2f}", f"{min(ratios):.2f}-{max(ratios):.2f}"]
    cells += [chrf(args, translation) for _, translation in rounds[0]]
    return f"| {' | '.join(cells)} |"


def main() -> None:
    p = argparse.ArgumentParser(description=__doc__)
    p.add_argument("kindred")
    p.add_argument("model", help="the .kin file")
    p.add_argument("converted", help="the folder from ct2-transformers-converter --quantization int8")
    p.add_argument("spiece", help="the model's spiece.model")
    p.add_argument("text", type=Path)
    p.add_argument("reference")
    p.add_argument("--from", dest="source", default="en")
    p.add_argument("--to", default="fr")
    p.add_argument("--prefix", default="translate English to French: ")
    p.add_argument("--only", nargs="+", choices=WORKS, default=list(WORKS))
    p.add_argument("--avx2", action="store_true", help="hold both sides to AVX2")
    p.add_argument("--threads", type=int, default=2)
    p.add_argument("--rounds", type=int, default=3)
    args = p.parse_args()
    if args.avx2:
        os.environ.update(AVX2)
    print("| Model | Work | Kernels | Lines | Kindred, s | CTranslate2, s | Ratio | Range | chrF++ | CTranslate2's |")
    print("| --- | --- | --- |" + " --: |" * 7)
    for work in args.only:
        print(compare(args, work, args.text.read_text("utf-8")), flush=True)


if __name__ == "__main__":
    main()
