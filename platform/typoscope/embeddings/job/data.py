"""What an embedding job reads: the task's items, the starting vectors, and the typology."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain

import numpy as np

from typoscope.core.errors import TyposcopeError, listing
from typoscope.core.languages import match_languages
from typoscope.core.plugins import MANUAL
from typoscope.core.typology import Typology
from typoscope.core.vectors import LanguageVectors
from typoscope.datasets.artificial import (
    LANGUAGES,
    artificial_typology,
    family_of,
    write_artificial_treebanks,
)
from typoscope.datasets.download import fetch, locate
from typoscope.datasets.glottolog import read_lineages
from typoscope.datasets.language_data import load_vectors
from typoscope.datasets.wals import read_wals
from typoscope.embeddings.examples import Examples, Splits, TaskData
from typoscope.embeddings.export import export
from typoscope.embeddings.job.schema import RANDOM, RUN_PREFIX, EmbeddingJob
from typoscope.embeddings.tasks import Task
from typoscope.embeddings.tasks.parallel import ParallelTask
from typoscope.formats.storage import Location
from typoscope.jobs.launch import Launch
from typoscope.jobs.schema import ARTIFICIAL

logger = logging.getLogger(__name__)

_RANDOM_SPREAD = 0.1


@dataclass(frozen=True, eq=False)
class JobData:
    task: TaskData
    test: Examples
    start: LanguageVectors  # one for each of the task's languages
    probed: tuple[str, ...]  # those whose start was given, so that before and after compare
    start_size: int  # the languages that the starting vectors cover
    typology: Typology
    lineages: Mapping[str, Sequence[str]] = field(default_factory=dict)


def read_job_data(job: EmbeddingJob, launch: Launch) -> JobData:
    if job.data == ARTIFICIAL:
        write_artificial_treebanks(launch.workspace / ARTIFICIAL)
        typology = artificial_typology()
        lineages: Mapping[str, Sequence[str]] = {
            name: (family_of(name), name) for name in LANGUAGES
        }
    else:
        typology = read_wals(fetch("wals", data=launch.data))
        lineages = read_lineages(fetch("glottolog", data=launch.data))
    given = None if job.start == RANDOM else _given_vectors(job.start, launch, typology)
    return replace(read_task_data(job, launch, typology, given), lineages=lineages)


def read_task_data(
    job: EmbeddingJob, launch: Launch, typology: Typology, given: LanguageVectors | None = None
) -> JobData:
    """The items, and the starting vectors: those `given`, or random ones."""
    task, folder = job.task, _task_folder(job, launch)
    read = task.read(folder, job.seed)
    _check_items(task, read)
    splits = {code: parts for code, parts in read.items() if all(parts)}
    if len(splits) < 2:
        layout = f"like the data set {task.data_set}" if task.data_set else "as the task reads it"
        raise TyposcopeError(
            f"{folder}: the task {job.task} needs two languages with enough data, and found "
            f"{len(splits)}. Give a folder laid out {layout}; see docs/embeddings.md."
        )
    if small := sorted(read.keys() - splits.keys()):
        logger.info("Left out for having too few items: %s.", listing(small))
    languages = tuple(splits)
    train, validation, test = (Examples.of(part) for part in zip(*splits.values(), strict=True))
    start, probed = _starting_vectors(job, languages, given)
    size = len(given.languages) if given else len(languages)
    return JobData(TaskData(languages, train, validation), test, start, probed, size, typology)


def _task_folder(job: EmbeddingJob, launch: Launch) -> Location:
    if job.data == ARTIFICIAL:
        return launch.workspace / ARTIFICIAL
    if not isinstance(job.task, ParallelTask):
        return locate(job.data or str(job.task.data_set), data=launch.data)
    from typoscope.embeddings.job.alignment import stored_answers

    return stored_answers(job.task.corpora, launch)


def _check_items(task: Task, read: object) -> None:
    """A user's task may give what no network can read."""
    if not task.user_code:
        return
    if not isinstance(read, Mapping) or not all(isinstance(s, Splits) for s in read.values()):
        raise TyposcopeError(f"{task}: read must return Splits by language code; see {MANUAL}.")
    for code, splits in read.items():
        for item in chain(*splits):
            symbols = (*item.source, *item.target, *item.features)
            if not item.source or not item.target:
                fault = "has no source or no target"
            elif not all(isinstance(s, str) and s and "\t" not in s for s in symbols):
                fault = "has a symbol that is empty, is not text or holds a tab"
            elif task.network != "seq2seq" and len(item.source) != len(item.target):
                fault = f"needs a target symbol for each of its source's, to train a {task.network}"
            else:
                continue
            raise TyposcopeError(f"{task}: the item {item} of {code} {fault}. Leave it out.")


def _given_vectors(start: str, launch: Launch, typology: Typology) -> LanguageVectors:
    if start.startswith(RUN_PREFIX):
        return export(start.removeprefix(RUN_PREFIX), workspace=launch.workspace.root)
    return load_vectors(start, typology, launch.data)


def _starting_vectors(
    job: EmbeddingJob, languages: tuple[str, ...], given: LanguageVectors | None
) -> tuple[LanguageVectors, tuple[str, ...]]:
    """A language with no vector of its own starts near the mean of the others."""
    size = given.values.shape[1] if given else job.dimensions
    noise = np.random.default_rng(job.seed).normal(0, _RANDOM_SPREAD, (len(languages), size))
    if given is None:
        return LanguageVectors(languages, noise.astype(np.float32)), languages
    if not (matches := match_languages(languages, set(given.languages))):
        raise TyposcopeError(
            f"{job.start} has none of the task's languages ({listing(languages, most=5)}). Give "
            "vectors keyed by ISO 639 codes, or set start to random."
        )
    if missing := [code for code in languages if code not in matches]:
        logger.info("With no starting vector, and so trained but not probed: %s.", listing(missing))
    values = given.values.mean(axis=0) + given.values.std() * noise
    values[[languages.index(code) for code in matches]] = given.select(matches.values()).values
    return LanguageVectors(languages, values.astype(np.float32)), tuple(matches)
