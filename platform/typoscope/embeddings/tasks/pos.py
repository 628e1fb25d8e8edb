"""Part-of-speech tagging (§7.1), on one UD treebank for each language."""

from collections import defaultdict
from itertools import pairwise
from typing import Literal

from typoscope.core.languages import language_code
from typoscope.core.tags import TAGS
from typoscope.embeddings.examples import Example, Splits, split_by_source
from typoscope.embeddings.tasks import Symbols, Task, letters, matching_symbols
from typoscope.formats.storage import Location
from typoscope.formats.tagged.text import read_corpus_with_forms
from typoscope.formats.treebanks import TreebankFiles, find_treebanks

_MIN_SENTENCES, _MOST_TRAINING = 300, 1500


def _sentences(treebank: TreebankFiles) -> list[Example]:
    corpus, forms = read_corpus_with_forms(*treebank.files)
    if forms.count("_") > len(forms) / 2:  # Some treebanks are published without their words.
        return []
    spelt = {form: letters(form) or "_" for form in set(forms)}
    words, tags = [spelt[form] for form in forms], [TAGS[tag] for tag in corpus.tags.tolist()]
    return [Example(words[a:b], tags[a:b]) for a, b in pairwise(corpus.starts.tolist())]


class Tagging(Task):
    kind: Literal["pos"] = "pos"

    data_set = "ud-2"
    network = "tagger"
    measure = "the share of words tagged right"

    def read(self, folder: Location, seed: int) -> dict[str, Splits]:
        """A language's largest treebank, with its files pooled, since many have no train file."""
        treebanks, found = defaultdict(list), {}
        for treebank in find_treebanks(folder):
            treebanks[language_code(treebank.code)].append(treebank)
        for code in sorted(treebanks):
            sentences = max(map(_sentences, treebanks[code]), key=len)
            if len(sentences) >= _MIN_SENTENCES:
                splits = split_by_source(sentences, f"{code} {seed}", most_held_out=150)
                found[code] = splits._replace(train=splits.train[:_MOST_TRAINING])
        return found

    def score(self, gold: Symbols, predicted: Symbols) -> tuple[int, int]:
        return matching_symbols(gold, predicted)

    def parse(self, text: str) -> Symbols:
        return letters(text).split()

    def show(self, symbols: Symbols) -> str:
        return " ".join(symbols)
