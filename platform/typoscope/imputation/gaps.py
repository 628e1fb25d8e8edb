"""The ways in which values are hidden, to score an imputer."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np

from typoscope.core.typology import MISSING, Lect, Typology
from typoscope.datasets.families import family_folds
from typoscope.datasets.wals import chapters, siblings
from typoscope.imputation.counts import Indices, Mask

Shape = Literal[
    "sibling chapters", "one chapter", "borrowed", "run", "language", "family", "scattered"
]

_RUN = 80 / 195  # the share of the features in a run: 80 of Grambank's


@dataclass(frozen=True)
class Protocol:
    source: str  # whose values are hidden and scored
    shapes: tuple[Shape, ...]
    folds: int
    languages: int | None = None  # the most that a fold holds out, unless it is of families
    baselines: tuple[str, ...] = ("ridge",)  # beside the most frequent value


class Gap(NamedTuple):
    shape: Shape
    asked: Typology  # with all its values; a language may come several times
    hidden: Mask
    scored: Mask


def held_out(
    table: Typology, protocol: Protocol, fold: int, seed: int
) -> Iterator[tuple[Typology, list[Gap]]]:
    """Each table to learn from in a fold, and the gaps to fill with what is learnt from it.

    A fold is of languages, or of families. For `scattered` values it is of genera, and the table
    keeps what they still show, as in the shared task.
    """
    features = np.array([feature.source == protocol.source for feature in table.features])
    own = np.flatnonzero((table.values[:, features] != MISSING).any(axis=1))
    random, everything = np.random.default_rng(seed), np.ones(table.values.shape, bool)
    units = fold_units(table.select(own), by_genus="scattered" in protocol.shapes)
    numbers = np.unique(units, return_inverse=True)[1]
    rows = own[(random.permutation(numbers.max() + 1) % protocol.folds)[numbers] == fold]
    if "scattered" in protocol.shapes:
        # Each language hides its own share, from 5% to 95%.
        shares = random.uniform(0.05, 0.95, (len(table.lects), 1))
        hidden = random.random(table.values.shape) < shares
        hidden &= np.isin(np.arange(len(hidden)), rows)[:, None]
        training = replace(table, values=np.where(hidden, MISSING, table.values))
        yield training, [Gap("scattered", table.select(rows), hidden[rows], hidden[rows])]
        return
    if shapes := [shape for shape in protocol.shapes if shape != "family"]:
        rows = np.sort(random.permutation(rows)[: protocol.languages])
        # A language that is hidden whole takes its dialects with it.
        keys = [(lect.lineage if "language" in shapes else ()) or lect.id for lect in table.lects]
        training, random = _without(table, keys, rows), np.random.default_rng([seed, fold])
        asked = table.select(rows)
        yield training, [_gap(shape, training, asked, features, random) for shape in shapes]
    if "family" in protocol.shapes:
        families = [family_of(lect) for lect in table.lects]
        folds = family_folds({str(row): families[row] for row in own}, protocol.folds)
        rows = np.sort([int(row) for row in folds[fold]])
        gap = Gap("family", table.select(rows), everything[rows], everything[rows] & features)
        yield _without(table, families, rows), [gap]


def fold_units(table: Typology, *, by_genus: bool) -> list[str]:
    return [(lect.genus or lect.id) if by_genus else lect.id for lect in table.lects]


def family_of(lect: Lect) -> str:
    """Glottolog's, since the sources of one table name families differently."""
    return lect.lineage[0] if lect.lineage else lect.family or lect.id


def _without(table: Typology, keys: Sequence[Hashable], rows: Indices) -> Typology:
    """Without the languages that have the key of one of these rows."""
    gone = {keys[row] for row in rows}
    return table.select([row for row, key in enumerate(keys) if key not in gone])


def _gap(
    shape: Shape, training: Typology, asked: Typology, features: Mask, random: np.random.Generator
) -> Gap:
    known, size = asked.values != MISSING, len(asked.lects)
    match shape:
        case "sibling chapters" | "one chapter":
            chapter = chapters(asked.features)
            hides = (
                chapter[:, None] == chapter if shape == "one chapter" else siblings(asked.features)
            )
            # Each language is asked once for each group in which it has a value.
            groups, group_of = np.unique(hides, axis=0, return_inverse=True)
            members = (group_of == np.arange(len(groups))[:, None]) & features
            rows, group = np.nonzero(known @ members.T)
            return Gap(shape, asked.select(rows), groups[group], members[group])
        case "borrowed":
            lenders = training.values[(training.values[:, features] != MISSING).any(axis=1)]
            hidden = (lenders[random.integers(len(lenders), size=size)] == MISSING) & features
        case "run":
            length, places = round(_RUN * features.sum()), features.cumsum() - 1
            starts = random.integers(features.sum() - length + 1, size=(size, 1))
            hidden = (starts <= places) & (places < starts + length) & features
        case _:
            hidden = np.ones_like(known)
    return Gap(shape, asked, hidden, hidden & features)
