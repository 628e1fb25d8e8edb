"""The tags of words out of context, in the languages besides English that glosses are often in."""

import gzip
import json
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from typoscope.core.tags import TAGS
from typoscope.formats.conllu_text import conllu_sentences
from typoscope.formats.documents import read_document
from typoscope.formats.storage import Address
from typoscope.formats.treebanks import find_treebanks

SHIPPED = Path(__file__).with_name("metalanguages.json.gz")
TREEBANKS = {
    "French": "fr_gsd", "Indonesian": "id_gsd", "Portuguese": "pt_bosque", "Russian": "ru_gsd",
    "Spanish": "es_gsd",
}  # fmt: skip
_ENDING, _FEWEST_WORDS = 3, 3  # letters; words that an ending must be seen in
_OPEN = ("NOUN", "VERB", "ADJ", "ADV")


@dataclass(frozen=True)
class Lexicon:
    tags: Mapping[str, str]  # of words in lower case, and of endings, which start with a hyphen

    def share(self, words: Collection[str]) -> float:
        return sum(word in self.tags for word in words) / max(len(words), 1)

    def tag(self, word: str) -> str:
        keys = (word, *(f"-{word[-length:]}" for length in range(_ENDING, 0, -1)))
        return next(filter(None, map(self.tags.get, keys)), "NOUN")


@cache
def lexicons() -> dict[str, Lexicon]:
    stored = json.loads(gzip.decompress(SHIPPED.read_bytes()))
    return {
        language: Lexicon({word: tag for tag, words in by_tag.items() for word in words})
        for language, by_tag in stored.items()
    }


def build_lexicons(release: Address) -> bytes:
    """The shipped file, from the development and test parts of a release of UD."""
    files = {treebank.code: treebank.files for treebank in find_treebanks(release)}
    stored = {
        language: _lexicon([file for file in files[code] if "-train" not in file.name])
        for language, code in TREEBANKS.items()
    }
    return gzip.compress(json.dumps(stored, ensure_ascii=False, sort_keys=True).encode(), mtime=0)


def _lexicon(files: Collection[Address]) -> dict[str, list[str]]:
    """Each word's most frequent tag: as a lemma if it is one, since most glosses are lemmas."""
    forms, lemmas, endings = (defaultdict[str, Counter[str]](Counter) for _ in range(3))
    for file in files:
        for sentence in conllu_sentences(read_document(file), str(file)):
            for _, form, lemma, tag, *_ in (row.split("\t") for row in sentence.rows):
                if tag in TAGS and tag not in ("PROPN", "X") and form.isalpha():
                    forms[form.lower()][tag] += 1
                    lemmas[lemma.lower()][tag] += 1
    for lemma, counts in lemmas.items():
        if (tag := counts.most_common(1)[0][0]) in _OPEN:
            for length in range(1, min(_ENDING + 1, len(lemma))):
                endings[f"-{lemma[-length:]}"][tag] += 1
    common = {key: counts for key, counts in endings.items() if counts.total() >= _FEWEST_WORDS}
    # A pronoun's lemma is often another word, so a frequent form keeps its own tag.
    frequent = {
        key: counts for key, counts in forms.items() if counts.total() > lemmas[key].total()
    }
    words = {key: counts for key, counts in lemmas.items() if counts} | frequent | common
    by_tag = defaultdict(list)
    for word in sorted(words):
        by_tag[words[word].most_common(1)[0][0]].append(word)
    return by_tag
