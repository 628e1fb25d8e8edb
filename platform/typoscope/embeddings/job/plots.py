"""Plots of language embeddings over training."""

from collections.abc import Mapping

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from scipy.cluster.hierarchy import dendrogram

from typoscope.core.vectors import LanguageVectors
from typoscope.embeddings.job.findings import EmbeddingFindings
from typoscope.probing.similarity import upgma

_MOST_FEATURES = 60


def training_curves(findings: EmbeddingFindings) -> Figure:
    figure = Figure(figsize=(10, 3.6), layout="constrained")
    losses, probes = figure.subplots(1, 2)
    steps = range(len(findings.history))
    for name in ("train_loss", "validation_loss"):
        values = [getattr(iteration, name) for iteration in findings.history[1:]]
        losses.plot(steps[1:], values, marker=".", label=name.removesuffix("_loss"))
    losses.set_ylabel("loss, in nats a symbol")
    for setting in findings.settings:
        means = findings.probe_curves(setting)
        (line,) = probes.plot(steps, means["accuracy"], marker=".", label=setting)
        probes.plot(steps, means["baseline"], linestyle="--", color=line.get_color())
    probes.set_ylabel("probe accuracy")
    for axes in (losses, probes):
        axes.set_xlabel("iteration")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        if axes.lines:
            axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3, frameon=False)
    return figure


def similarities(curves: pd.DataFrame) -> Figure:
    figure = Figure(figsize=(7, 3.4), layout="constrained")
    axes = figure.add_subplot(xlabel="iteration", ylabel="cosine similarity")
    axes.plot(curves.to_numpy(), marker=".")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    for text in figure.legend(list(curves), loc="outside right upper", frameon=False).get_texts():
        text.set_parse_math(False)
    return figure


def features_over_training(findings: EmbeddingFindings) -> Figure:
    features, gains = findings.features("random"), findings.feature_gains("random")
    best_attested = features["languages"].nlargest(_MOST_FEATURES).index
    gains = gains.loc[best_attested].sort_values(findings.best, ascending=False)
    figure = Figure(figsize=(10, 1.4 + 0.19 * len(gains)), layout="constrained")
    axes = figure.add_subplot(xlabel="iteration")
    limit = max(gains.abs().max(axis=None), 0.01)
    image = axes.imshow(gains, cmap="RdBu", vmin=-limit, vmax=limit, aspect="auto")
    labels = [f"{feature} {features['name'][feature][:52]}" for feature in gains.index]
    axes.set_yticks(range(len(gains)), labels, fontsize=8, parse_math=False)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    figure.colorbar(image, label="accuracy − baseline", aspect=40)
    return figure


def trees(stages: Mapping[str, LanguageVectors]) -> Figure:
    count = len(stages["start"].languages)
    figure = Figure(figsize=(10, 1.2 + 0.26 * count), layout="constrained")
    for axes, (stage, vectors) in zip(figure.subplots(1, 2), stages.items(), strict=True):
        labels = [name.replace("$", r"\$") for name in vectors.languages]
        style = {"color_threshold": 0, "above_threshold_color": "#1f5fa8", "leaf_font_size": 10}
        dendrogram(upgma(vectors), labels=labels, orientation="left", ax=axes, **style)
        axes.set(title=stage.replace("_", "-"), xlabel="cosine distance")
    return figure
