"""Train a labeller's network with torch. Each variant is seen once."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor

import torch
from torch import Tensor, nn
from torch.nn import functional

from typoscope.core.neural import autocast, best_device, rate_factor, seeded
from typoscope.directionality.models.labeller.batches import UNSCORED, Batch, Batches
from typoscope.directionality.models.labeller.network import NORM_EPSILON, Network, layer_sizes
from typoscope.directionality.models.labeller.settings import LabellerSettings
from typoscope.directionality.sizes import SYMBOLS
from typoscope.formats.model_files import Arrays

_FEEDERS = 3  # threads that draw variants for a GPU
_PATTERN_WEIGHT = 0.5


class TorchNetwork(Network):
    def linear(self, name: str, inputs: Tensor) -> Tensor:
        return functional.linear(inputs, *(self.weights[f"{name}.{p}"] for p in ("weight", "bias")))

    def norm(self, inputs: Tensor) -> Tensor:
        return functional.layer_norm(inputs, inputs.shape[-1:], eps=NORM_EPSILON)

    def relu(self, inputs: Tensor) -> Tensor:
        return inputs.relu_()

    def look_up(self, tables: Tensor, symbols: Tensor) -> Tensor:
        # A product has a faster gradient than indexing has, and a deterministic one.
        return functional.one_hot(symbols, SYMBOLS).to(tables.dtype) @ tables

    def pass_along(self, messages: Tensor, distance: int) -> Tensor:
        rightward, own, leftward = messages.chunk(3, dim=-1)
        from_left = functional.pad(rightward, (0, 0, distance, -distance))
        return own + from_left + functional.pad(leftward, (0, 0, -distance, distance))


def initial_weights(settings: LabellerSettings, relations: int) -> dict[str, Tensor]:
    weights = {
        "tag_identities": 0.5 * torch.randn(SYMBOLS, settings.tag_units),
        "word_identities": 0.7 * torch.randn(SYMBOLS, settings.word_units),
    }
    for name, sizes in layer_sizes(settings, relations).items():
        weights |= nn.Linear(*sizes).state_dict(prefix=f"{name}.")
    return weights


def train(batches: Batches, settings: LabellerSettings, relations: int, seed: int) -> Arrays:
    device = best_device()
    with seeded(seed):
        initial = initial_weights(settings, relations)
    weights = {name: weight.to(device).requires_grad_() for name, weight in initial.items()}
    network, steps = TorchNetwork(settings, weights), -(-settings.languages // settings.batch_size)
    optimizer = torch.optim.AdamW(
        weights.values(), betas=(0.9, 0.98), weight_decay=settings.weight_decay, fused=True
    )
    for step, batch in enumerate(_feed(batches, steps, device)):
        optimizer.param_groups[0]["lr"] = settings.learning_rate * rate_factor((step + 0.5) / steps)
        with autocast(device, settings.precision):
            loss = _loss(network, *(torch.from_numpy(array).to(device) for array in batch))
        optimizer.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(weights.values(), 1.0)
        optimizer.step()
    return {name: weight.detach().cpu().half().numpy() for name, weight in weights.items()}


def _loss(
    network: Network,
    pairs: Tensor,
    frequencies: Tensor,
    shares: Tensor,
    symbols: Tensor,
    arcs: Tensor,
    patterns: Tensor,
) -> Tensor:
    """The cross-entropy of each arc's side given its relation, and of each word's labels."""
    tags, language = network.encode(pairs, frequencies)
    guess = network.guess(language).float()
    loss = (shares * functional.softplus(torch.stack([guess, -guess], -1))).sum() / len(shares)
    if not network.settings.word_layers:
        return loss
    arc_loss, pattern_loss = (
        functional.cross_entropy(
            scores.flatten(0, 1), targets.flatten(), ignore_index=UNSCORED, reduction="sum"
        )
        for scores, targets in zip(
            network.label(tags, language, symbols), (arcs, patterns), strict=True
        )
    )
    return loss + (arc_loss + _PATTERN_WEIGHT * pattern_loss) / (arcs != UNSCORED).sum().clamp(1)


def _feed(batches: Batches, steps: int, device: torch.device) -> Iterator[Batch]:
    if device.type == "cpu":
        yield from map(batches.batch, range(steps))
        return
    with ThreadPoolExecutor(_FEEDERS) as threads:
        ahead: deque[Future[Batch]] = deque()
        for step in range(steps):
            ahead.append(threads.submit(batches.batch, step))
            if len(ahead) > 2 * _FEEDERS:
                yield ahead.popleft().result()
        yield from (future.result() for future in ahead)
