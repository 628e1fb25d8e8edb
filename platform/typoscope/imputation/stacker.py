"""A small network that weighs the evidence for each value. One serves a source's features.

It is trained by likelihood on held-out languages, which is what calibrates it.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from typoscope.imputation.counts import Matrix
from typoscope.imputation.settings import ImputerSettings

_BATCH, _RATE, _DECAY = 256, 0.02, 0.06
_EPOCH = 30_000  # the most examples in an epoch


def stack(weights: Mapping[str, Matrix], evidence: Matrix) -> NDArray[np.float64]:
    """[kinds, values, languages] to the values' probabilities [languages, values]."""
    kinds, *shape = evidence.shape
    flat = evidence.reshape(kinds, -1)
    scores = (_scores(weights, flat) if weights else flat[0]).reshape(shape)
    odds = np.exp(scores - scores.max(axis=0), dtype=np.float64)
    return (odds / odds.sum(axis=0)).T


def fit_stacker(
    examples: Sequence[tuple[Matrix, NDArray[np.int64]]], settings: ImputerSettings
) -> dict[str, Matrix]:
    """From evidence [kinds, values, languages] and right values [languages], by feature.

    Untrained, it takes the first kind of evidence as log odds.
    """
    import torch

    from typoscope.core.neural import rate_factor

    if not examples:
        return {}
    evidence, answers = zip(*examples, strict=True)
    kinds, random = len(evidence[0]), np.random.default_rng(0)
    rows = torch.from_numpy(np.concatenate([found.T.reshape(-1, kinds) for found in evidence]))
    widths = np.concatenate([np.full(found.shape[2], found.shape[1]) for found in evidence])
    starts, right = np.cumsum(widths) - widths, np.concatenate(answers)
    weights = {
        "in": torch.tensor(random.normal(0, kinds**-0.5, (settings.hidden, kinds))).float(),
        "bias": torch.zeros(settings.hidden, 1),
        "out": torch.zeros(settings.hidden),
        "direct": torch.eye(kinds)[0].clone(),
    }
    parameters = [weight.requires_grad_() for weight in weights.values()]
    optimizer = torch.optim.AdamW(parameters, weight_decay=_DECAY, fused=True)
    size = min(len(widths), _EPOCH)
    batches = [
        batch
        for _ in range(settings.epochs)
        for batch in np.array_split(
            random.permutation(len(widths))[:size], max(size // _BATCH, min(size, 30))
        )
    ]
    for step, batch in enumerate(batches):
        optimizer.param_groups[0]["lr"] = _RATE * rate_factor((step + 0.5) / len(batches))
        cell, value = np.nonzero(np.arange(widths[batch].max()) < widths[batch, None])
        table = torch.full((len(batch), int(widths[batch].max())), -torch.inf)
        table[cell, value] = _scores(weights, rows[starts[batch][cell] + value].T)
        optimizer.zero_grad()
        torch.nn.functional.cross_entropy(table, torch.from_numpy(right[batch])).backward()
        optimizer.step()
    return {name: weight.detach().numpy() for name, weight in weights.items()}


def _scores(weights: Mapping[str, Any], evidence: Any) -> Any:
    """[kinds, rows] to [rows], for NumPy's arrays and torch's tensors alike."""
    hidden = weights["in"] @ evidence
    hidden += weights["bias"]
    return weights["out"] @ hidden.clip(0) + weights["direct"] @ evidence
