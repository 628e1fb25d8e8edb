"""The rankers for each task, and the library of summaries, as a model's folder."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any, Literal, Self

import numpy as np

from typoscope.core.errors import TyposcopeError
from typoscope.directionality.models import SHIPPED
from typoscope.formats.model_files import Arrays, ModelFormat
from typoscope.formats.storage import Address
from typoscope.jobs.addresses import open_address
from typoscope.transfer.ranking.languages import Clade, Language
from typoscope.transfer.ranking.library import Library
from typoscope.transfer.ranking.ranker import Ranker
from typoscope.transfer.ranking.similarities import SIMILARITIES
from typoscope.transfer.ranking.spelling import Spelling
from typoscope.transfer.ranking.summaries import Evidence, Summary, View
from typoscope.transfer.text import RELATIONS

Task = Literal["parsing", "tagging"]

# The version changes with the sketch's hash, the similarities or the traits.
FORMAT = ModelFormat("typoscope-transfer/1")
SHIPPED_RANKERS = SHIPPED / "transfer"


def ranker_name(task: str, evidence: Evidence, views: Collection[View]) -> str:
    """There is a ranker for each kind of target, and each set of views that may be at hand."""
    return "+".join([task, evidence, *sorted(views)])


@dataclass(frozen=True, eq=False)
class TransferModel:
    library: Library
    rankers: Mapping[str, Ranker]  # by `ranker_name`

    def ranker(self, task: Task, evidence: Evidence, views: Collection[View]) -> Ranker:
        if (ranker := self.rankers.get(ranker_name(task, evidence, views))) is None:
            raise TyposcopeError(f"This model was not fitted for {task}. Leave out --model.")
        return ranker

    def save(self, folder: Address) -> None:
        description, arrays = _stored_library(self.library)
        for name, ranker in self.rankers.items():
            records = np.array(list(ranker.records.values()))
            parts = {"weights": ranker.weights, "slopes": ranker.slopes, "records": records}
            arrays |= {f"{name}/{part}": array.astype(np.float32) for part, array in parts.items()}
        records_of = {name: " ".join(ranker.records) for name, ranker in self.rankers.items()}
        FORMAT.write(folder, {"records": records_of, **description}, arrays)

    @classmethod
    def load(cls, folder: Address) -> Self:
        def build(description: dict[str, Any], arrays: Arrays) -> Any:
            rankers = {
                name: Ranker(
                    arrays[f"{name}/weights"],
                    arrays[f"{name}/slopes"],
                    dict(zip(keys.split(), arrays[f"{name}/records"], strict=True)),
                )
                for name, keys in description["records"].items()
            }
            return cls(_library(description, arrays), rankers)

        return FORMAT.read(folder, build)


def open_transfer_model(model: "Address | None", workspace: "Address | None") -> TransferModel:
    """From a folder or an MLflow address, or else the one that comes with typoscope."""
    return open_address(model or SHIPPED_RANKERS, workspace, TransferModel.load)


def _stored_library(library: Library) -> tuple[dict[str, Any], dict[str, Any]]:
    """Sketches and root frequencies are kept to a byte. Rows are joined, to keep the JSON short."""
    summaries = library.summaries
    languages = {s.language.key: s.language for s in summaries if s.language}
    clades = {clade for language in languages.values() for clade in language.clades}
    spellings = [summary.spelling for summary in summaries if summary.spelling]
    treebanks = [summary for summary in summaries if summary.evidence == "tags"]
    description = {
        "similarities": list(SIMILARITIES),
        "relations": list(RELATIONS),
        "sources": dict(library.sources),
        "pretrained": " ".join(sorted(library.pretrained)),
        "summaries": {s.name: s.language and s.language.key for s in summaries},
        "languages": {
            key: "|".join([language.name, *(clade.glottocode for clade in language.clades)])
            for key, language in languages.items()
        },
        "clades": {code: f"{name}|{height}" for code, name, height in sorted(clades)},
    }
    arrays = {
        "points": np.array([language.point for language in languages.values()], np.float32),
        "is_living": np.array([language.is_living for language in languages.values()]),
        "right": np.array([summary.right for summary in summaries], np.float16),
        "is_spelt": np.array([summary.spelling is not None for summary in summaries]),
        "sketches": _scaled([spelling.sketch for spelling in spellings], np.int8),
        "lengths": np.linalg.norm([spelling.sketch for spelling in spellings], axis=1),
        "latin": np.array([spelling.latin for spelling in spellings], np.float16),
        "is_treebank": np.array([summary.evidence == "tags" for summary in summaries]),
        "shares": np.array([summary.shares for summary in treebanks], np.float16),
        "tags": _scaled(np.sqrt(np.array([summary.tags for summary in treebanks])), np.uint8),
    }
    return description, arrays


def _scaled(rows: Any, kind: type[np.integer]) -> Any:
    largest = np.abs(rows).max(axis=1, keepdims=True)
    return (rows / largest * np.iinfo(kind).max).round().astype(kind)


def _unit(rows: Any) -> Any:
    floats = rows.astype(np.float32)
    return floats / np.linalg.norm(floats, axis=1, keepdims=True)


def _library(description: Mapping[str, Any], arrays: Arrays) -> Library:
    if (description["similarities"], description["relations"]) != ([*SIMILARITIES], [*RELATIONS]):
        raise ValueError("it compares languages in other ways than this version does")
    fields = {code: text.split("|") for code, text in description["clades"].items()}
    clades = {code: Clade(code, name, float(height)) for code, (name, height) in fields.items()}
    languages = {}
    for row, (key, text) in enumerate(description["languages"].items()):
        name, *lineage = text.split("|")
        point, is_living = tuple(arrays["points"][row].tolist()), bool(arrays["is_living"][row])
        languages[key] = Language(key, name, tuple(clades[c] for c in lineage), point, is_living)
    sketches = _unit(arrays["sketches"]) * arrays["lengths"][:, None]
    spellings = map(Spelling, sketches, arrays["latin"].tolist())
    shares, tags = arrays["shares"].astype(float), _unit(arrays["tags"]).astype(float) ** 2
    treebanks, summaries = zip(shares, tags, strict=True), []
    for row, (name, key) in enumerate(description["summaries"].items()):
        right = arrays["right"][row].astype(float)
        known = next(spellings) if arrays["is_spelt"][row] else None, languages[key]
        if arrays["is_treebank"][row]:
            summaries.append(Summary(name, "tags", right, *next(treebanks), *known))
        else:
            summaries.append(Summary(name, "code", right, None, None, *known))
    return Library(summaries, description["sources"], frozenset(description["pretrained"].split()))
