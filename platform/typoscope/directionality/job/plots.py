"""Figures 3 to 5 of Wang & Eisner 2017, from held-out predictions."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from typoscope.core.relations import named
from typoscope.directionality.job.findings import SystemResult
from typoscope.directionality.metrics import EPSILON

_INK, _BAND = "#1f5fa8", "#e3e9f2"
_OF_INTEREST = ("nmod", "nsubj", "dobj", "obj", "amod", "case")
_MOST_LABELS = 24


def loss_against_frequency(system: SystemResult) -> Figure:
    table = system.relations
    figure = Figure(figsize=(8, 4.6), layout="constrained")
    axes = figure.add_subplot(xlabel="share of the average language's arcs", ylabel="loss")
    axes.scatter(table["share"], table["loss"], 22, color=_INK, alpha=0.7, linewidths=0)
    _label(axes, table.head(_MOST_LABELS), "share", "loss")
    return figure


def loss_against_baseline(system: SystemResult, baseline: SystemResult) -> Figure:
    table = system.relations.assign(baseline=baseline.relations["loss"])
    figure = Figure(figsize=(8, 5.6), layout="constrained")
    axes = figure.add_subplot(xlabel=f"loss of {baseline.name}", ylabel=f"loss of {system.name}")
    axes.axline((0, 0), slope=1, color=_BAND, linewidth=2, zorder=0)
    sizes = 6 + 2000 * table["share"]
    axes.scatter(table["baseline"], table["loss"], sizes, color=_INK, alpha=0.45, linewidths=0)
    _label(axes, table.head(_MOST_LABELS), "baseline", "loss")
    return figure


def predicted_against_true(system: SystemResult, contrast: SystemResult | None = None) -> Figure:
    """The paper's five relations; then the last of them under another system, if one is given."""
    frequent, predictions = system.relations.index, system.predictions["cv_loss"]
    relations = list(dict.fromkeys([*(r for r in _OF_INTEREST if r in frequent), *frequent]))
    panels = [(named(name), name, predictions) for name in relations[: 5 if contrast else 6]]
    if contrast:
        last = panels[-1][1]
        panels.append((f"{last}, by {contrast.name}", last, contrast.predictions["cv_loss"]))
    figure = Figure(figsize=(10, 6.8), layout="constrained")
    figure.supxlabel("true share of dependents that follow their head")
    figure.supylabel("predicted share")
    for number, (title, relation, table) in enumerate(panels, start=1):
        rows = table[table["relation"] == relation].set_index("language")
        axes = figure.add_subplot(2, 3, number, xlim=(-0.04, 1.04), ylim=(-0.04, 1.04))
        axes.set_title(title, parse_math=False)
        axes.fill_between([0, 1], [-EPSILON, 1 - EPSILON], [EPSILON, 1 + EPSILON], color=_BAND)
        sizes = 8 + 40 * rows["share"] / rows["share"].mean()
        axes.scatter(rows["right"], rows["predicted"], sizes, color=_INK, alpha=0.65, linewidths=0)
        errors = (rows["predicted"] - rows["right"]).abs()
        _label(
            axes, rows.loc[errors[errors > 1.5 * EPSILON].nlargest(5).index], "right", "predicted"
        )
    return figure


def _label(axes: Axes, points: pd.DataFrame, x: str, y: str) -> None:
    """Name points in order of importance, leaving out a name that would cover an earlier one."""
    taken: list[Bbox] = []
    low, high = axes.get_xlim()
    axes.get_ylim()  # Asking for the limits settles them.
    for name, point in points.iterrows():
        leftward = point[x] > low + 0.75 * (high - low)
        text = axes.annotate(
            str(name),
            (point[x], point[y]),
            (-4 if leftward else 4, 3),
            textcoords="offset points",
            ha="right" if leftward else "left",
            fontsize=8,
            parse_math=False,
        )
        if (box := text.get_window_extent()).count_overlaps(taken):
            text.remove()
        else:
            taken.append(box)
