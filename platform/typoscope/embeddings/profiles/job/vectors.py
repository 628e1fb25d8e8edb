"""The three sets of vectors. Nothing here is given a WALS value, a family or a location."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from typoscope.core.languages import language_code, match_languages
from typoscope.core.vectors import LanguageVectors
from typoscope.datasets.download import locate
from typoscope.datasets.wals import Area
from typoscope.datasets.word_lists import read_asjp_entries, read_inflections
from typoscope.embeddings.profiles.factors import Profiles
from typoscope.embeddings.profiles.job.schema import Areas, Sources
from typoscope.embeddings.profiles.morphology import (
    inflection_profile,
    morphology_vectors,
    paradigm_profile,
    text_profile,
)
from typoscope.embeddings.profiles.sounds import WordList, lexical_similarity, phonology_vectors
from typoscope.formats.raw_text import read_texts
from typoscope.formats.storage import Address, Location
from typoscope.formats.tagged.conllu import count_inflections
from typoscope.formats.treebanks import find_treebanks

# What syntax shows of morphology: the side of each dependent, and which function words there are.
_SIDES = ("OV", "Prepositions", "Genitive-Noun", "Adjective-Noun", "SV")
_RELATIONS = (
    "det", "case", "aux", "cop", "mark", "nsubj", "expl", "amod", "nmod", "obl", "acl", "advcl",
    "compound", "cc",
)  # fmt: skip


@dataclass(frozen=True, eq=False)
class Words:
    """By language."""

    lists: Mapping[str, WordList]
    paradigms: Mapping[str, Sequence[Sequence[str]]]
    texts: Mapping[str, Sequence[str]]
    inflections: Mapping[str, list[float]]  # profiles of the treebanks' FEATS, and not their trees

    @classmethod
    def read(cls, sources: Sources, data: "Address | None") -> Self:
        inflections = read_inflections(locate(sources.inflections, data=data))
        files = defaultdict[str, list[Location]](list)
        for treebank in find_treebanks(locate(sources.treebanks, data=data)):
            files[language_code(treebank.code)] += treebank.files
        wanted = match_languages(inflections, files).values()
        profiles = {code: inflection_profile(count_inflections(*files[code])) for code in wanted}
        return cls(
            read_asjp_entries(locate(sources.word_lists, data=data)),
            {code: training for code, (training, _, _) in inflections.items()},
            read_texts(locate(sources.texts, data=data)),
            {code: profile for code, profile in profiles.items() if profile},
        )


def learn_vectors(words: Words, outputs: pd.DataFrame, areas: Areas) -> dict[Area, LanguageVectors]:
    lists, inflected = list(words.lists.values()), tuple(words.paradigms)
    similarity = lexical_similarity(lists)
    phonology = pd.DataFrame(
        phonology_vectors(lists, similarity, areas.phonology), list(words.lists)
    )

    def view(table: pd.DataFrame) -> Profiles:
        """The rows of the inflected languages, or NaN."""
        matches = match_languages(inflected, set(table.index))
        return table.reindex([matches.get(code) for code in inflected]).to_numpy(np.float64)

    texts = {code: text_profile(lines) for code, lines in words.texts.items()}
    sides = outputs.filter([f"order {value}" for value in _SIDES])
    syntax = sides.join(outputs.filter([f"share {name}" for name in _RELATIONS]) ** 0.5)
    rows = view(pd.DataFrame(np.arange(len(lists)), phonology.index))[:, 0]
    morphology = morphology_vectors(
        np.array([paradigm_profile(forms) for forms in words.paradigms.values()], np.float64),
        view(pd.DataFrame.from_dict(dict(words.inflections), "index")),
        view(pd.DataFrame.from_dict(texts, "index")),
        view(syntax),
        view(phonology),
        similarity,
        np.nan_to_num(rows, nan=-1).astype(np.int64),
        areas.morphology,
    )
    tables: dict[Area, pd.DataFrame] = {
        "phonology": phonology,
        "morphology": pd.DataFrame(morphology, list(inflected)),
        "word-order": outputs.filter(regex="^(right|order) "),
    }
    return {
        area: LanguageVectors(tuple(table.index), table.to_numpy(np.float32))
        for area, table in tables.items()
    }
