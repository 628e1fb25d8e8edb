"""Align each parallel text once, and store what it answers for every task on parallel text."""

from collections.abc import Sequence
from functools import lru_cache

import pandas as pd

from typoscope.core.progress import track
from typoscope.core.settings import fingerprint
from typoscope.core.versions import source_digest
from typoscope.datasets.digests import text_digest
from typoscope.datasets.parallel import ParallelDataSet, translated_varieties
from typoscope.datasets.varieties import Variety
from typoscope.embeddings.parallel.aligned import AlignedText
from typoscope.embeddings.parallel.english import English
from typoscope.embeddings.parallel.marking import marking_answers
from typoscope.embeddings.parallel.reordering import order_answers
from typoscope.formats.storage import Address, Location
from typoscope.jobs.launch import Launch
from typoscope.text.english.analyser import analyse

_MOST_SEGMENTS = 3000  # By then, all but the rarest questions have their fill of answers.
_LEAST_ANSWERS = 8  # to a question in a text


def stored_answers(corpora: Sequence[ParallelDataSet], launch: Launch) -> Location:
    """The folder that a `ParallelTask` reads."""
    varieties = [
        variety for name in sorted(set(corpora)) for variety in _one_a_language(name, launch.data)
    ]
    keys = [fingerprint(variety.code, text_digest(variety)) for variety in varieties]
    folder = launch.workspace / "trials" / fingerprint(keys, source_digest())
    texts = [(v, folder / f"shard-{key}.parquet") for v, key in zip(varieties, keys, strict=True)]
    if pending := [(variety, file) for variety, file in texts if not file.exists()]:
        launch.tracker  # noqa: B018  (It claims the workspace, which is about to be written to.)
        with track("Aligning", len(pending)) as advance:
            for _ in launch.cluster.map(_store, launch.cluster.share(None), pending):
                advance(1)
    return folder


def answer_table(text: AlignedText, language: str) -> pd.DataFrame:
    answers = {"reordering": order_answers(text), "marking": marking_answers(text)}
    table = pd.concat([rows.assign(task=task) for task, rows in answers.items()], ignore_index=True)
    counts = table.groupby("question")["sentence"].transform("size")
    return table[counts >= _LEAST_ANSWERS].assign(language=language)


def _one_a_language(name: ParallelDataSet, data: "Address | None") -> list[Variety]:
    """In the Latin script if there is a choice, since it shares the most spellings with English."""
    chosen: dict[str, Variety] = {}
    for variety in sorted(translated_varieties(name, data), key=lambda v: v.script != "Latn"):
        chosen.setdefault(variety.code, variety)
    return list(chosen.values())


def _store(_: None, task: tuple[Variety, Location]) -> None:
    variety, file = task
    parallel = variety.parallel_text()
    english = _analysed(parallel.translations[:_MOST_SEGMENTS])
    text = AlignedText.of(english, parallel.texts[:_MOST_SEGMENTS])
    file.write(answer_table(text, variety.code).to_parquet(index=False))


@lru_cache(maxsize=1)
def _analysed(translations: tuple[str, ...]) -> English:
    return English(analyse(translations))
