"""Our aligner beside eflomal: CPU time, and agreement with WALS through the same projection.

eflomal is not a dependency:

    pip install --no-deps --target /tmp/eflomal eflomal
    PYTHONPATH=/tmp/eflomal python benchmarks/alignment.py
"""

import os
import tempfile
from collections import Counter
from itertools import pairwise
from pathlib import Path

import eflomal
import numpy as np

from measuring import data_set, print_row
from typoscope.datasets import bible_corpus, sib200, udhr
from typoscope.datasets.wals import read_wals
from typoscope.formats.storage import Location
from typoscope.text.alignment.bitext import Bitext, Links
from typoscope.text.alignment.model import align
from typoscope.text.alignment.projection import Projection
from typoscope.text.english.analyser import analyse
from typoscope.text.words import split_words

TEXTS = {
    "sib-200": (sib200, ("arb_Arab", "fin_Latn", "ind_Latn", "tam_Taml")),
    "bible-corpus": (bible_corpus, ("Nahuatl-NT",)),
    "udhr": (udhr, ("arb", "bam", "est", "ind", "khk", "tam")),
}
STEM = 5  # letters of the target's words that eflomal is given, as is usual


def ours(bitext: Bitext) -> Links:
    return align(bitext).links


def with_eflomal(bitext: Bitext) -> Links:
    """At its defaults, on the same passages. A link found in one direction alone counts half."""
    target, usable = bitext.target, np.flatnonzero(bitext.usable)
    stems = [target.vocabulary[number][:STEM] for number in target.types.tolist()]
    sides = [
        [" ".join(words[start:end]) for start, end in np.array(list(pairwise(starts)))[usable]]
        for words, starts in (
            (list(map(str, bitext.lemmas)), bitext.source_starts),
            (stems, bitext.target_starts),
        )
    ]
    votes: Counter[tuple[int, int]] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, name) for name in ("forward", "reverse")]
        eflomal.Aligner().align(*sides, *map(str, files))
        for file in files:
            for passage, line in zip(usable, file.read_text().splitlines(), strict=True):
                firsts = bitext.source_starts[passage], bitext.target_starts[passage]
                for source, word in (link.split("-") for link in line.split()):
                    votes[firsts[0] + int(source), firsts[1] + int(word)] += 1
    pairs = sorted(votes)
    source, words = np.array(pairs).T
    return Links(source, words, np.array([votes[pair] for pair in pairs]) / 2)


def cpu_seconds() -> float:
    return sum(os.times()[:4])  # with those of finished children


def main() -> None:
    wals = read_wals(Location.of(data_set("wals")))
    known = {
        lect.code: {
            feature.id: dict(feature.values).get(number)
            for feature, number in zip(wals.features, row, strict=True)
        }
        for lect, row in zip(wals.lects, wals.values.tolist(), strict=True)
    }
    print_row("Texts", "Aligner", "CPU a text", "Agrees with WALS")
    print_row(*["---"] * 4)
    for name, (module, chosen) in TEXTS.items():
        varieties = module.varieties(Location.of(data_set(name)))
        texts = [(v.code, v.parallel_text()) for v in varieties if v.name in chosen]
        sides = [(analyse(text.translations), split_words(text.texts)) for _, text in texts]
        for label, aligner in (("typoscope", ours), ("eflomal", with_eflomal)):
            seconds, agreed = 0.0, []
            for (code, _), (source, target) in zip(texts, sides, strict=True):
                bitext, started = Bitext.of(source, target), cpu_seconds()
                links = aligner(bitext)
                seconds += cpu_seconds() - started
                for feature, examples in Projection.of(bitext, links).examples().items():
                    if (value := known.get(code, {}).get(feature)) in examples.values:
                        counts = examples.counts
                        agreed.append(counts.any() and examples.values[counts.argmax()] == value)
            agreement = f"{sum(agreed)} of {len(agreed)}"
            print_row(f"{name} ({len(texts)})", label, f"{seconds / len(texts):.2f} s", agreement)


if __name__ == "__main__":
    main()
