"""How well word order is found from glosses, in the treebanks of a UD release that have them.

Usage: python benchmarks/glosses.py [RELEASE]
"""

import hashlib
import re
import sys

import numpy as np

from typoscope.datasets.download import fetch, locate
from typoscope.datasets.families import treebank_families
from typoscope.datasets.glottolog import Glottolog
from typoscope.directionality.gold import Directions
from typoscope.directionality.metrics import expected_loss
from typoscope.directionality.models import SHIPPED, load_model
from typoscope.formats.glossed.read import read_glossed
from typoscope.formats.tagged.conllu import read_treebank
from typoscope.formats.treebanks import TreebankFiles, find_treebanks
from typoscope.text.glosses import gloss_evidence


def is_mostly_glossed(treebank: TreebankFiles) -> bool:
    content = b"".join(file.read() for file in treebank.files)
    glosses = content.count(b"\tGloss=") + content.count(b"|Gloss=")
    return glosses > 0 and glosses > len(re.findall(rb"\n\d+\t", content)) / 2


def main(release: str = "ud-2") -> None:
    treebanks = list(filter(is_mostly_glossed, find_treebanks(locate(release))))
    families = treebank_families(treebanks, Glottolog(fetch("glottolog")))
    model = load_model(SHIPPED)
    seen = {known.treebank for known in model.release.known} if model.release else set()
    losses: dict[str, list[np.ndarray]] = {"development": [], "test": []}
    print("| Treebank | Split | Words | From glosses | From gold tags | Trained the labeller |")
    print("|---|---|---|---|---|---|")
    for treebank in treebanks:
        odd = hashlib.sha256(families[treebank.code].encode()).digest()[0] % 2
        split = "test" if odd else "development"
        trees = read_treebank(*treebank.files)
        tags = gloss_evidence(read_glossed(*treebank.files)).tags
        assert tags is not None
        gold = Directions.count(trees, "universal").over(model.relations)
        loss = expected_loss(model.predict([tags, trees.tags_only()]), gold.right, gold.shares)
        losses[split].append(loss)
        print(
            f"| {treebank.language} | {split} | {trees.words:,} | {loss[0]:.3f} | {loss[1]:.3f} | "
            f"{'yes' if treebank.code in seen else 'no'} |"
        )
    for split, rows in losses.items():
        print("| Mean | {} | | {:.3f} | {:.3f} | |".format(split, *np.mean(rows, axis=0)))


if __name__ == "__main__":
    main(*sys.argv[1:])
