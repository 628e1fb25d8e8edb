"""Train the network with torch."""

from collections import deque
from collections.abc import Iterator
from itertools import islice

import torch
from torch import Tensor, nn
from torch.nn import functional

from typoscope.core.neural import autocast, best_device, rate_factor, seeded
from typoscope.directionality.models.labeller.training import TorchNetwork
from typoscope.formats.model_files import Arrays
from typoscope.text.evidence import RELATIONS
from typoscope.text.raw.examples import Example
from typoscope.text.raw.graph import Graph
from typoscope.text.raw.network import (
    ARCS,
    PATTERNS_OR_NONE,
    SAME_FEATURE,
    WORD_TAGS,
    GraphNetwork,
    Reading,
    label_words,
    layer_sizes,
    read,
)
from typoscope.text.raw.settings import RawSettings

_LABEL_WEIGHTS = (ARCS, 1.0), (PATTERNS_OR_NONE, 0.5), (WORD_TAGS, 0.7)
_SIDE_WEIGHT, _PATTERN_WEIGHT, _WORD_WEIGHT = 2.0, 0.15, 0.5  # beside 1 for the nodes' labels
_ENOUGH_EXAMPLES = 10  # of a feature, for its shares to count in full
_POOL = 1024  # texts
_BULKY = ("nodes", "links", "words", "incidence")  # inputs that are kept as they are multiplied


class TorchGraphNetwork(TorchNetwork, GraphNetwork):
    def joined(self, first: Tensor, second: Tensor) -> Tensor:
        return torch.cat([first, second], dim=-1)

    def gated(self, inputs: Tensor) -> Tensor:
        gates, values = inputs.chunk(2, dim=-1)
        return gates.relu() * values


def train(examples: Iterator[Example], settings: RawSettings, member: int, seed: int) -> Arrays:
    device = best_device()
    with seeded(seed):
        weights: dict[str, Tensor] = {}
        for name, sizes in layer_sizes(settings, member).items():
            weights |= nn.Linear(*sizes).state_dict(prefix=f"{name}.")
        weights = {name: tensor.to(device).requires_grad_() for name, tensor in weights.items()}
        network, optimizers = TorchGraphNetwork(weights), _optimizers(weights, settings)
        pool = _Pool(examples, settings, device)
        for step in range(settings.steps):
            _loss(network, settings, pool.batch(), device).backward()
            nn.utils.clip_grad_norm_(weights.values(), 1.0)
            rate = settings.learning_rate * rate_factor((step + 0.5) / settings.steps)
            for optimizer in optimizers:
                optimizer.param_groups[0]["lr"] = rate
                optimizer.step()
                optimizer.zero_grad()
            pool.renew()
    return {name: tensor.detach().cpu().half().numpy() for name, tensor in weights.items()}


class _Pool:
    """The latest texts. A text costs more to make than to learn from, so each is used again."""

    def __init__(
        self, examples: Iterator[Example], settings: RawSettings, device: torch.device
    ) -> None:
        self._settings, self._device = settings, device
        with autocast(device, settings.precision):
            self._narrow = (torch.eye(1, device=device) @ torch.eye(1, device=device)).dtype
        self._unseen = map(self._tensors, islice(examples, settings.steps * settings.new_texts))
        self._texts = deque(islice(self._unseen, _POOL), _POOL)

    def renew(self) -> None:
        self._texts.extend(islice(self._unseen, self._settings.new_texts))

    def batch(self) -> dict[str, Tensor]:
        size, window = self._settings.batch_size, self._settings.window
        texts = [self._texts[n] for n in torch.randint(len(self._texts), (size,)).tolist()]
        start = int(torch.randint(len(texts[0]["words"]) - window + 1, ()))
        cuts = dict.fromkeys(("words", "incidence", "word_labels"), slice(start, start + window))
        return {
            name: torch.stack([text[name][cuts.get(name, ...)] for text in texts])
            for name in texts[0]
        }

    def _tensors(self, example: Example) -> dict[str, Tensor]:
        arrays = example._asdict()
        return {
            name: torch.from_numpy(array).to(self._device, self._narrow if name in _BULKY else None)
            for name, array in (arrays.pop("graph")._asdict() | arrays).items()
        }


def _optimizers(weights: dict[str, Tensor], settings: RawSettings) -> list[torch.optim.Optimizer]:
    """Muon for the matrices that every node or word passes through, and Adam for the rest."""
    layers = "nodes.weight", "send.weight", "in.weight", "out.weight"
    inner = [name for name in weights if name.endswith(layers)]
    rest = [tensor for name, tensor in weights.items() if name not in inner]
    decay = settings.weight_decay
    return [
        torch.optim.Muon(
            [weights[name] for name in inner], weight_decay=decay, adjust_lr_fn="match_rms_adamw"
        ),
        torch.optim.AdamW(rest, betas=(0.9, 0.98), weight_decay=decay, fused=True),
    ]


def _loss(
    network: GraphNetwork, settings: RawSettings, batch: dict[str, Tensor], device: torch.device
) -> Tensor:
    graph = Graph(*(batch[name] for name in Graph._fields))
    shown = functional.dropout(torch.ones_like(batch["nodes"][:, :1]), settings.dropout)
    text = functional.dropout(batch["text"], settings.dropout)
    with autocast(device, settings.precision):
        reading = read(
            network, settings.layers, graph._replace(nodes=graph.nodes * shown, text=text)
        )
        nodes = network.linear("nodes.labels", reading.nodes)
        labels_words = "words.weight" in network.weights
        words = (
            label_words(network, reading, batch["words"], batch["incidence"])
            if labels_words
            else None
        )
    loss = _order_loss(reading, batch["labels"]) + _node_loss(nodes, batch["node_labels"])
    return loss if words is None else loss + _WORD_WEIGHT * _word_loss(words, batch["word_labels"])


def _node_loss(scores: Tensor, counts: Tensor) -> Tensor:
    sizes = counts[..., WORD_TAGS].sum(-1, keepdim=True)
    weights = (sizes + 1) ** -0.35  # A node of twice the size does not teach twice as much.
    weights /= (weights * sizes).sum(1, keepdim=True).clamp(1)
    return _cross_entropy(scores, counts * weights) / len(counts)


def _word_loss(scores: Tensor, counts: Tensor) -> Tensor:
    sizes = counts[..., WORD_TAGS].sum(-1)
    size_loss = functional.poisson_nll_loss(scores[..., -1].float(), sizes)
    return size_loss + _cross_entropy(scores, counts) / sizes.numel()


def _cross_entropy(scores: Tensor, counts: Tensor) -> Tensor:
    parts = [
        weight * (counts[..., kind] * scores[..., kind].log_softmax(-1, torch.float32)).sum()
        for kind, weight in _LABEL_WEIGHTS
    ]
    return -torch.stack(parts).sum()


def _order_loss(reading: Reading, counts: Tensor) -> Tensor:
    """The directionalities' cross-entropy and absolute error, and the patterns' cross-entropy."""
    arcs = counts[:, ARCS].unflatten(1, (-1, 2)).clone()
    arcs[:, RELATIONS.index("root")] = 0
    shares, odds = arcs / arcs.sum((1, 2), keepdim=True).clamp(1), reading.right.float()
    sides = (shares * functional.softplus(torch.stack([odds, -odds], -1))).sum()
    errors = (shares.sum(-1) * odds.sigmoid() - shares[..., 1]).abs().sum()
    same, scores = counts.new_tensor(SAME_FEATURE), reading.patterns.float()
    examples = counts[:, PATTERNS_OR_NONE][:, :-1]
    surprises = (scores.exp() @ same).log() - scores
    patterns = (surprises * examples / (examples @ same).clamp(_ENOUGH_EXAMPLES)).sum()
    return (_SIDE_WEIGHT * (sides + errors) + _PATTERN_WEIGHT * patterns) / len(counts)
