"""Phonology from word lists."""

from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from typoscope.core.settings import fingerprint
from typoscope.core.vectors import LanguageVectors, snapshot_file
from typoscope.datasets.download import locate
from typoscope.datasets.wals import Area
from typoscope.datasets.word_lists import read_asjp_entries
from typoscope.embeddings.profiles.job.schema import ProfileJob
from typoscope.embeddings.profiles.sounds import lexical_similarity, phonology_vectors
from typoscope.jobs.launch import Launch
from typoscope.runtime.tracking import Run


class Phonology:
    def __init__(self, job: ProfileJob, launch: Launch) -> None:
        self._settings = job.areas.phonology
        self._lists = read_asjp_entries(locate(job.data.word_lists, data=launch.data))

    @cached_property
    def similarity(self) -> NDArray[np.float32]:
        return lexical_similarity(list(self._lists.values()))

    @cached_property
    def vectors(self) -> pd.DataFrame:
        values = phonology_vectors(list(self._lists.values()), self.similarity, self._settings)
        return pd.DataFrame(values, list(self._lists))

    def versions(self) -> dict[str, object]:
        return {"word_lists": fingerprint(self._lists)}

    def learn(self, area: Area, seed: int, run: Run) -> LanguageVectors:
        return log_vectors(run, self.vectors)


def log_vectors(run: Run, table: pd.DataFrame) -> LanguageVectors:
    """Vectors that are found at one stroke are their run's only snapshot."""
    vectors = LanguageVectors(tuple(table.index), table.to_numpy(np.float32))
    if not run.finished:
        run.log_file(snapshot_file(0), vectors.to_parquet())
    return vectors
