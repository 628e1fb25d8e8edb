"""Each command from start to finish, and its Python function, on small and large inputs.

Name groups, such as `launches`, to measure only those.
"""

import lzma
import re
import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np
import requests

import typoscope
from measuring import TYPOSCOPE, best_of, data_set, measure, print_row
from scaling import platform_seconds
from typoscope.core.vectors import LanguageVectors
from typoscope.formats.cldf import read_structure
from typoscope.formats.storage import Location
from typoscope.runtime.head import free_port

CONLLU_LIBRARY = "import conllu, sys; sum(map(len, conllu.parse_incr(open(sys.argv[1]))))"
GOTHIC = "got~fr@N~hi@V"
TEN = ["de", "fr", "ja", "tr", "sw", "eu", "fo", "vi", "ta", "lim"]


def row(name, command, *arguments, **options):
    flags = [f"--{key}" + f"={value}" * (value is not True) for key, value in options.items()]
    seconds, memory = best_of(*TYPOSCOPE, *command.split(), *arguments, *flags)
    function = getattr(typoscope, {"data list": "list_data"}.get(command, command))

    def call():
        result = function(*arguments, **options)
        return list(result) if isinstance(result, Iterator) else result

    print_row(
        command, name, seconds, f"{min(timeit.repeat(call, number=1, repeat=2)):.2f} s", memory
    )


def ud_text(pattern):
    files = sorted(Path(data_set("ud-1.2")).glob(f"*/{pattern}.conllu*"))
    return b"".join(
        (lzma.decompress if f.suffix == ".xz" else bytes)(f.read_bytes()) for f in files
    )


def corpora(scratch):
    whole = ud_text("*").decode()
    tags = re.sub(r"(?m)^\d+\t.*?\t.*?\t(\w+).*\n|^.+\n", r"\1 ", whole)
    texts = {
        "1,000 sentences": "\n\n".join(whole.split("\n\n", 1000)[:1000]),
        "1.5 million words": whole,
        "10 million words": whole * 7,
    }
    file = scratch / "corpus.conllu"
    for name, text in texts.items():
        file.write_text(text)
        row(name, "predict", file)
        row(name, "measure", file)
    file.write_text(whole)
    peer = best_of(sys.executable, "-c", CONLLU_LIBRARY, file, runs=1)
    print_row("the conllu library", "only parsing 1.5 million words", *peer)
    (file := scratch / "tags.txt").write_text(tags * 7)
    row("10 million words, a sentence a line", "predict", file)


def untagged(scratch):
    sib, bibles = Path(data_set("sib-200")) / "data/annotated", Path(data_set("bible-corpus"))
    for code in ("tur_Latn", "tha_Thai"):
        row(f"1,004 pairs, {code}", "predict", sib / code, translation=sib / "eng_Latn")
    english, zulu = (next(bibles.glob(f"bibles/{n}*")) for n in ("English-WEB", "Zulu"))
    row("a New Testament", "predict", zulu, translation=english)
    row("plain text, 1,004 sentences", "predict", sib / "tur_Latn", raw=True)
    row("plain text, a New Testament", "predict", zulu, raw=True)
    row("glosses, 25 sentences", "predict", Path(__file__).parents[1] / "examples/glossed.txt")


def synthesis(scratch):
    released = {"orderings": "gd-orderings"}
    row("released models", "synthesize", GOTHIC, treebanks="ud-1.2", split="train", **released)
    for name, times in (("fitting its four models", 1), ("the same, ten times the text", 10)):
        for code in ("got", "fr", "hi"):
            (scratch / f"{code}-ud-train.conllu").write_bytes(ud_text(f"{code}-ud-*") * times)
        row(name, "synthesize", GOTHIC, treebanks=scratch)


def typology(scratch):
    codes = sorted(set(read_structure(Location.of(data_set("wals"))).languages) - {""})
    values = np.random.default_rng(0).normal(size=(len(codes), 256)).astype(np.float32)
    (large := scratch / "large.vec").write_text(LanguageVectors(tuple(codes), values).to_word2vec())
    logistic = {"classifier": "logistic", "protocol": "family", "area": "word-order"}
    for name, vectors in (("943 × 64", "ostling2017_l1"), (f"{len(codes):,} × 256", large)):
        row(f"{name}, all of WALS", "probe", vectors)
        row(f"{name}, word order, logistic", "probe", vectors, **logistic)
    row("one language", "impute", "Faroese")
    row("ten, one outside WALS", "impute", *TEN)
    row("one language of Grambank", "impute", "Faroese", features="grambank")
    row("all of WALS, to CSV and CLDF", "impute", out=scratch / "completed")


def languages(scratch):
    turkish = Path(data_set("sib-200")) / "data/annotated/tur_Latn"
    row("a language's code", "rank", "fao")
    row("plain text, 1,004 sentences", "rank", turkish, raw=True)
    row("a language, to a page", "describe", "Faroese", out=scratch / "page.html")


def workspace_commands(workspace):
    first = measure(*TYPOSCOPE, "run", "quickstart", "--workspace", workspace)
    print_row("run", "quickstart, once", f"{first.seconds:.0f} s", "", f"{first.peak_gb:.1f} GB")
    row("the same again, with nothing to do", "run", "quickstart", workspace=workspace)
    row("its vectors", "export", "quickstart-embeddings", workspace=workspace)
    port, started = free_port(), time.perf_counter()
    command = [*TYPOSCOPE, "ui", f"--workspace={workspace}", f"--port={port}"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        while server.poll() is None:
            time.sleep(0.05)
            with suppress(requests.ConnectionError):
                requests.get(f"http://127.0.0.1:{port}", timeout=60).raise_for_status()
                print_row("ui", "until its page loads", f"{time.perf_counter() - started:.1f} s")
                server.terminate()
                break


def launches(scratch):
    """What a launch of two trials costs beyond its fits: imports, Ray, MLflow and the report."""
    for name, workers in (("on Ray, with one worker", 1), ("in one process", 0)):
        seconds = min(platform_seconds(scratch, 2, workers) for _ in range(3))
        print_row("run", f"a launch beyond its fits, {name}", f"{seconds:.1f} s")


def main():
    print_row("--help", *best_of(*TYPOSCOPE, "--help"))
    row("", "data list")
    for group in (corpora, untagged, synthesis, typology, languages, workspace_commands, launches):
        if sys.argv[1:] and group.__name__ not in sys.argv[1:]:
            continue
        with tempfile.TemporaryDirectory() as scratch:
            group(Path(scratch))


if __name__ == "__main__":
    main()
