"""Whether what embeddings encode changes monotonically (§9.2 of Bjerva & Augenstein 2018)."""

import numpy as np
import pandas as pd

TRENDS = ("static", "learnt", "forgotten", "rises_and_falls")


def trends(accuracies: pd.DataFrame, languages: "pd.Series[int]") -> "pd.Series[str]":
    """Each feature's trend, from its accuracies [features, iterations] on so many languages.

    A rise or a fall counts if it exceeds the accuracy's standard error, and one language's worth.
    """
    mean = accuracies.mean(axis=1)
    noise = np.maximum(np.sqrt(mean * (1 - mean) / languages), 1 / languages) + 1e-9
    rises = (accuracies - accuracies.cummin(axis=1)).max(axis=1) > noise
    falls = (accuracies.cummax(axis=1) - accuracies).max(axis=1) > noise
    return (rises + 2 * falls).map(dict(enumerate(TRENDS)))
