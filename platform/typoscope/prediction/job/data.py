"""What a text job reads: the texts, the folds that hold them out, and the truth about each."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from typoscope.core.corpus import Treebank
from typoscope.core.errors import TyposcopeError, listing
from typoscope.core.languages import language_code
from typoscope.core.typology import Typology
from typoscope.datasets.digests import text_digest
from typoscope.datasets.download import fetch, locate
from typoscope.datasets.families import family_folds, treebank_families
from typoscope.datasets.glottolog import Glottolog
from typoscope.datasets.parallel import translated_varieties
from typoscope.datasets.varieties import Variety
from typoscope.datasets.wals import read_wals
from typoscope.directionality.gold import Directions
from typoscope.directionality.word_order import count_patterns, word_order
from typoscope.formats.storage import Address
from typoscope.formats.treebanks import TreebankFiles, find_treebanks
from typoscope.galactic.sources import choose_real, read_treebanks
from typoscope.prediction.job.schema import TextJob
from typoscope.prediction.results import FEATURES
from typoscope.prediction.stacker import Trees
from typoscope.text.evidence import RELATIONS

TREEBANKS = "treebanks"  # in place of a parallel data set's name


@dataclass(frozen=True, eq=False)
class Text:
    """A treebank, or a variety of a parallel data set. Its truths are never shown to a network."""

    data_set: str
    name: str
    language: str  # ISO 639-3
    family: str
    fold: int
    source: TreebankFiles | Variety
    licensed: bool
    wals: Mapping[str, str]
    trees: Trees | None  # for a variety, those of a licensed treebank of its language
    measured: Mapping[str, str]  # the word order of those trees

    @cached_property
    def digest(self) -> str:
        return text_digest(self.source)


@dataclass(frozen=True, eq=False)
class JobData:
    texts: list[Text]
    wals: Typology


def read_job_data(job: TextJob, data: "Address | None") -> JobData:
    folder, glottolog = locate(job.treebanks, data=data), Glottolog(fetch("glottolog", data=data))
    found = [treebank for treebank in find_treebanks(folder) if treebank.kind == "real"]
    choose_real(found, [*job.licensed, *job.labeller.treebanks], folder)
    families = treebank_families(found, glottolog)
    if unknown := [treebank.code for treebank in found if treebank.code not in families]:
        raise TyposcopeError(
            f"{folder}: Glottolog has no family for {listing(unknown)}. Start each file's name "
            "with its language's ISO 639 code, as in de_gsd-ud-test.conllu."
        )
    varieties = [
        (name, variety, lect.family)
        for name in job.parallel
        for variety in translated_varieties(name, data)
        if (lect := glottolog.find(variety.code))
    ]
    folds = _folds(families, {variety.code: family for _, variety, family in varieties}, job.folds)
    treebanks, wals = read_treebanks(found), read_wals(locate(job.wals, data=data))
    texts = []
    for files in found:
        code, trees = language_code(files.code), treebanks[files.code]
        place = TREEBANKS, files.code, code, families[files.code], folds[families[files.code]]
        truths = _values(wals, code), _trees(trees), word_order(count_patterns(trees))
        texts.append(Text(*place, files, files.code in job.licensed, *truths))
    parsed = {
        lect.glottocode: text
        for text in sorted(texts, key=lambda text: treebanks[text.name].words)
        if text.licensed and (lect := glottolog.find(text.language))
    }
    for name, variety, family in varieties:
        lect, values = glottolog.find(variety.code), _values(wals, variety.code)
        twin = parsed.get(lect.glottocode) if lect else None
        if values or twin:
            place = name, variety.name, variety.code, family, folds[family]
            parsed_truths = (twin.trees, twin.measured) if twin else (None, {})
            texts.append(Text(*place, variety, True, values, *parsed_truths))
    return JobData(texts, wals)


def _folds(parsed: Mapping[str, str], others: Mapping[str, str], count: int) -> dict[str, int]:
    """Each family's fold. Those with treebanks fall as in a directionality job."""
    folds = {parsed[key]: n for n, keys in enumerate(family_folds(parsed, count)) for key in keys}
    sizes = np.bincount([folds[f] for f in others.values() if f in folds], minlength=count)
    names, counts = np.unique([f for f in others.values() if f not in folds], return_counts=True)
    for index in np.argsort(-counts, kind="stable"):
        folds[str(names[index])] = smallest = int(sizes.argmin())
        sizes[smallest] += counts[index]
    return folds


def _trees(treebank: Treebank) -> Trees:
    gold = Directions.count(treebank, "universal").over(RELATIONS)
    return Trees(gold.right[0, :-1], gold.shares[0, :-1])


def _values(wals: Typology, code: str) -> dict[str, str]:
    if (language := wals.match([code]).get(code)) is None:
        return {}
    features = [feature.id for feature in wals.features if feature.id in FEATURES]
    return {name: value for name in features if (value := wals.value(language, name))}
