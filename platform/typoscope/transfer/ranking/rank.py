"""`rank`: the sources to transfer a parser or a tagger from, the best first."""

import logging
from collections.abc import Iterable, Sequence

import numpy as np

from typoscope.core.errors import TyposcopeError, listing, require_choice
from typoscope.core.results import Results
from typoscope.formats.storage import Address, is_address
from typoscope.prediction.corpora import Source
from typoscope.transfer.ranking.inputs import Reader
from typoscope.transfer.ranking.library import is_own_language
from typoscope.transfer.ranking.model import Task, TransferModel, open_transfer_model
from typoscope.transfer.ranking.ranker import Comparison, shared_views
from typoscope.transfer.ranking.reasons import details, reasons
from typoscope.transfer.ranking.results import RankedSource
from typoscope.transfer.ranking.summaries import Summary

logger = logging.getLogger(__name__)

_MOST_CANDIDATES = 2000


def rank(
    target: Source,
    *,
    raw: bool = False,
    task: Task = "parsing",
    candidates: "Address | Iterable[Source] | None" = None,
    language: str | None = None,
    model: "Address | None" = None,
    data: "Address | None" = None,
    workspace: "Address | None" = None,
) -> Results[RankedSource]:
    """Rank the sources that a parser or a tagger for a target could be trained on, the best first.

    Args:
        target: A language's code or name; or a tagged corpus, in any form that `predict` takes.
        raw: Whether the target is plain text: a path, or a list of sentences.
        task: `parsing` or `tagging`.
        candidates: A list of tagged corpora, or a folder of treebanks. By default, the languages
            of Universal Dependencies. Any in the target's own language is left out.
        language: The code or name of a corpus's language, if the target is a corpus; or `und` to
            say that it is unknown. By default, it is told from the file's name or its spelling.
        model: In place of the one that comes with typoscope, a `transfer` job's `model` folder, or
            a `runs:/` address in the workspace's MLflow.
        data: The folder of data sets, for a language of which typoscope has no summary. By default
            TYPOSCOPE_DATA, or else the user's cache.
        workspace: By default TYPOSCOPE_WORKSPACE, or else ./workspace.
    """
    require_choice("task", task, Task)
    given = None if candidates is None else _listed(candidates)
    fitted = open_transfer_model(model, workspace)
    reader = Reader(fitted.library, data)
    wanted = reader.target(target, raw=raw, language=language)
    if given is None:
        sources = fitted.library.candidates()
        names = [source.language.name if source.language else source.name for source in sources]
    else:
        sources = [s for n, corpus in enumerate(given, 1) for s in reader.candidates(corpus, n)]
        names = [source.name for source in sources]
    is_own = [is_own_language(wanted, s) or _is_copy(wanted, s) for s in sources]
    left_out = [name for name, own in zip(names, is_own, strict=True) if own]
    if all(is_own):
        raise TyposcopeError(
            f"Every candidate is in the target's own language: {listing(left_out)}. Give corpora "
            "of other languages. If the target is in another, name that with --language."
        )
    if left_out:
        logger.info("Left out as the target's own language: %s.", listing(left_out))
    kept = [number for number, own in enumerate(is_own) if not own]
    return _ranked(fitted, task, wanted, [sources[n] for n in kept], [names[n] for n in kept])


def _listed(candidates: "Address | Iterable[Source]") -> list[Source]:
    given: list[Source] = [candidates] if is_address(candidates) else list(candidates)  # type: ignore[arg-type]
    if not 0 < len(given) <= _MOST_CANDIDATES:
        raise TyposcopeError(
            f"Give from 1 to {_MOST_CANDIDATES:,} candidates, not {len(given):,}; or none at all, "
            "to rank the languages of UD."
        )
    return given


def _is_copy(target: Summary, source: Summary) -> bool:
    """Bare tags show no language, but the target itself may be among the candidates."""
    return target.tags is not None and np.array_equal(target.tags, np.asarray(source.tags))


def _ranked(
    model: TransferModel,
    task: Task,
    target: Summary,
    sources: Sequence[Summary],
    names: Sequence[str],
) -> Results[RankedSource]:
    views = shared_views(target, sources)
    for view in sorted(target.views - views):
        lacking = (name for name, s in zip(names, sources, strict=True) if view not in s.views)
        what = "Family and place are" if view == "language" else "Spelling is"
        logger.info("%s not compared, being unknown for %s.", what, listing(lacking))
    ranker = model.ranker(task, target.evidence, views)
    comparison = Comparison.of([target], sources, model.library)
    # A factor that has no weight is no reason.
    parts = {name: p - p.mean() for name, p in ranker.parts(comparison).items() if p.any()}
    scores = np.sum([np.zeros(len(sources)), *parts.values()], axis=0)
    ranked = Results[RankedSource]()
    for place, column in enumerate(np.argsort(-scores.round(6), kind="stable").tolist(), start=1):
        source, points = sources[column], {name: float(p[column]) for name, p in parts.items()}
        why = reasons(points, details(target, source, ranker, comparison, column))
        code = source.language.key if source.language else None
        score = round(float(scores[column]), 2) + 0.0
        ranked.append(RankedSource(place, names[column], code, score, source.sentences, why))
    return ranked
