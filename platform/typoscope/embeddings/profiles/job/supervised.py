"""Morphology and word order from treebanks and paradigms, whose annotations supervise them."""

from collections import defaultdict

import numpy as np
import pandas as pd

from typoscope.core.languages import language_code, match_languages
from typoscope.core.settings import fingerprint
from typoscope.core.vectors import LanguageVectors
from typoscope.datasets.download import locate
from typoscope.datasets.wals import Area
from typoscope.datasets.word_lists import read_inflections
from typoscope.embeddings.profiles.factors import Profiles
from typoscope.embeddings.profiles.job.phonology import Phonology, log_vectors
from typoscope.embeddings.profiles.job.schema import ProfileJob, WordOrderSettings
from typoscope.embeddings.profiles.job.word_order import held_out_outputs, read_languages
from typoscope.embeddings.profiles.morphology import (
    inflection_profile,
    morphology_vectors,
    paradigm_profile,
    text_profile,
)
from typoscope.embeddings.profiles.settings import MorphologySettings
from typoscope.formats.raw_text import read_texts
from typoscope.formats.storage import Location
from typoscope.formats.tagged.conllu import count_inflections
from typoscope.formats.treebanks import find_treebanks
from typoscope.jobs.launch import Launch
from typoscope.runtime.tracking import Run

# What syntax shows of morphology: the side of each dependent, and which function words there are.
_SIDES = ("OV", "Prepositions", "Genitive-Noun", "Adjective-Noun", "SV")
_RELATIONS = (
    "det", "case", "aux", "cop", "mark", "nsubj", "expl", "amod", "nmod", "obl", "acl", "advcl",
    "compound", "cc",
)  # fmt: skip


class Supervised:
    """It is given no value of WALS, but its labellers learn WALS's word orders from trees."""

    def __init__(self, job: ProfileJob, launch: Launch, phonology: Phonology) -> None:
        self._areas, self._launch, self._phonology = job.areas, launch, phonology
        folder = locate(job.data.treebanks, data=launch.data)
        inflections = read_inflections(locate(job.data.inflections, data=launch.data))
        files = defaultdict[str, list[Location]](list)
        for treebank in find_treebanks(folder):
            files[language_code(treebank.code)] += treebank.files
        wanted = match_languages(inflections, files).values()
        profiles = {code: inflection_profile(count_inflections(*files[code])) for code in wanted}
        self._inflections = {code: profile for code, profile in profiles.items() if profile}
        self._paradigms = {code: training for code, (training, _, _) in inflections.items()}
        self._texts = read_texts(locate(job.data.texts, data=launch.data))
        self._treebanks = read_languages(folder)

    def versions(self) -> dict[str, object]:
        return {
            "words": fingerprint(self._paradigms, self._texts, self._inflections),
            "treebanks": {code: treebank.digest for code, treebank in self._treebanks.items()},
        }

    def learn(self, area: Area, seed: int, run: Run) -> LanguageVectors:
        settings = self._areas.word_order or WordOrderSettings()
        outputs, folds = held_out_outputs(self._treebanks, settings, self._launch, seed)
        if area == "morphology":
            return log_vectors(run, self._morphology(outputs))
        for fold in () if run.finished else folds:
            run.log_folder(fold.folder, fold.folder.name)
        return log_vectors(run, outputs.filter(regex="^(right|order) "))

    def _morphology(self, outputs: pd.DataFrame) -> pd.DataFrame:
        inflected, sounds = list(self._paradigms), self._phonology.vectors

        def view(table: pd.DataFrame) -> Profiles:
            """The rows of the inflected languages, or NaN."""
            matches = match_languages(inflected, set(table.index))
            return table.reindex([matches.get(code) for code in inflected]).to_numpy(np.float64)

        texts = {code: text_profile(lines) for code, lines in self._texts.items()}
        sides = outputs.filter([f"order {value}" for value in _SIDES])
        syntax = sides.join(outputs.filter([f"share {name}" for name in _RELATIONS]) ** 0.5)
        rows = view(pd.DataFrame(np.arange(len(sounds)), sounds.index))[:, 0]
        vectors = morphology_vectors(
            np.array([paradigm_profile(forms) for forms in self._paradigms.values()], np.float64),
            view(pd.DataFrame.from_dict(self._inflections, "index")),
            view(pd.DataFrame.from_dict(texts, "index")),
            view(syntax),
            view(sounds),
            self._phonology.similarity,
            np.nan_to_num(rows, nan=-1).astype(np.int64),
            self._areas.morphology or MorphologySettings(),
        )
        return pd.DataFrame(vectors, inflected)
