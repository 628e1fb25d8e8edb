"""Predict for every variety of the parallel data sets, through Ray Data into Parquet shards."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd
import pyarrow as pa

from typoscope.core.errors import TyposcopeError, listing
from typoscope.core.progress import track
from typoscope.core.results import Record
from typoscope.core.settings import fingerprint
from typoscope.core.versions import source_digest
from typoscope.datasets.digests import text_digest
from typoscope.datasets.parallel import translated_varieties
from typoscope.datasets.varieties import Variety
from typoscope.directionality.models.labeller.model import Labeller
from typoscope.directionality.word_order import NAMES
from typoscope.formats.storage import Location
from typoscope.jobs.launch import JobResults, Launch, Outcome
from typoscope.prediction.atlas.kind import TABLE
from typoscope.prediction.atlas.schema import AtlasJob
from typoscope.prediction.atlas.table import SCHEMA, read_table, row_of, to_parquet
from typoscope.prediction.from_text import from_text
from typoscope.prediction.results import model_version
from typoscope.prediction.text_model import TextModel, open_text_model, shipped_labeller
from typoscope.prediction.translated import english_digest, english_evidence
from typoscope.reporting.tables import Table, frame_table
from typoscope.runtime.tracking import Run

_SHARD_TEXTS = {"sib-200": 8, "udhr": 32, "bible-corpus": 2}  # a few seconds of work


@dataclass(frozen=True)
class _Shard:
    data_set: str
    varieties: Sequence[Variety]
    file: Location


@dataclass(frozen=True, eq=False)
class AtlasFindings:
    table: pd.DataFrame  # as `read_atlas` gives it

    def coverage(self) -> pd.DataFrame:
        texts = self.table.reset_index().assign(
            refused=lambda rows: rows["problem"].notna(),
            labelled=lambda rows: rows[list(NAMES)].notna().mean(axis=1),
        )
        return texts.groupby("data_set").agg(
            texts=("text", "size"),
            languages=("iso639_3", "nunique"),
            refused=("refused", "sum"),
            labelled=("labelled", "mean"),
        )

    def values(self) -> pd.DataFrame:
        """How many texts have each value of each feature, by data set."""
        labels = self.table.melt("data_set", list(NAMES), "feature").dropna()
        return pd.crosstab(labels["feature"] + " " + labels["value"], labels["data_set"])

    def metrics(self) -> dict[str, float]:
        cells = self.coverage().stack().items()
        return {f"{name}/{data_set}": float(value) for (data_set, name), value in cells}

    def details(self) -> dict[str, Any]:
        return {}


def launch_atlas(job: AtlasJob, launch: Launch) -> JobResults[AtlasFindings]:
    model, labeller = open_text_model(job.model, launch.workspace.root), shipped_labeller()
    model.stacker("translation")  # If it has none, no text could be read.
    version = model_version(model.description(), labeller.arrays), english_digest()
    shards = _plan(job, launch, version)

    def work(run: Run) -> Outcome[AtlasFindings]:
        if pending := [shard for shard in shards if not shard.file.exists()]:
            shared = launch.cluster.share((model, labeller))
            with track("Reading texts", sum(len(shard.varieties) for shard in pending)) as advance:
                for count in launch.cluster.map(_write_shard, shared, pending):
                    advance(count)
        table = pa.concat_tables(read_table(shard.file) for shard in shards)
        table = table.sort_by([("iso639_3", "ascending"), ("words", "descending")])
        (launch.folder / TABLE).write(content := to_parquet(table))
        if not run.finished:
            run.log_file(TABLE, content)
        findings = AtlasFindings(table.to_pandas().set_index("iso639_3"))
        summary, *sections = _tables(findings)
        return Outcome(findings, [summary], sections, _finding(findings))

    keys = [shard.file.parent.name for shard in shards]
    return launch.record({"model": version, "texts": fingerprint(keys)}, work)


def _plan(job: AtlasJob, launch: Launch, version: object) -> list[_Shard]:
    shards, missing = [], set(job.languages)
    for name in job.atlas:
        varieties = translated_varieties(name, launch.data)
        chosen = [v for v in varieties if not job.languages or v.code in job.languages]
        missing -= {variety.code for variety in chosen}
        for start in range(0, len(chosen), size := _SHARD_TEXTS[name]):
            group = chosen[start : start + size]
            texts = [(v.name, v.code, v.script, text_digest(v)) for v in group]
            key = fingerprint(name, texts, version, source_digest())
            shards.append(_Shard(name, group, launch.workspace / "trials" / key / TABLE))
    if missing:
        raise TyposcopeError(
            f"{listing(job.atlas)} has no text in {listing(sorted(missing))}. Give ISO 639-3 "
            "codes, or leave out `languages`."
        )
    return shards


def _write_shard(models: tuple[TextModel, Labeller], shard: _Shard) -> int:
    rows: list[Record] = []
    for variety in shard.varieties:
        row: Record = {"iso639_3": variety.code, "data_set": shard.data_set, "text": variety.name}
        try:
            evidence = english_evidence(variety.parallel_text())
            row |= row_of(from_text(*models, variety.name, "translation", evidence, nearest=0))
        except TyposcopeError as error:
            row["problem"] = str(error)
        rows.append(row | {"script": variety.script})
    shard.file.write(to_parquet(pa.Table.from_pylist(rows, SCHEMA)))
    return len(rows)


def _finding(findings: AtlasFindings) -> str:
    table = findings.table
    return (
        f"The atlas has {len(table):,} texts in {table.index.nunique():,} languages, and the word "
        f"order of all but {table['problem'].notna().sum():,}, which were refused."
    )


def _tables(findings: AtlasFindings) -> list[Table]:
    note = (
        "A text is refused if it cannot be aligned with its English. `labelled` is the share of "
        "the nine word-order features of which a text gives a sign."
    )
    counted = "For each value of a feature of WALS, how many texts of each data set were given it."
    return [
        frame_table("The texts of the atlas", "data set", findings.coverage(), note),
        frame_table("The number of texts with each value", "value", findings.values(), counted),
    ]
