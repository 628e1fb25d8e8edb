"""The scoring network of Wang & Eisner 2017 (equations 6 and 7), and how it is trained (§6.4)."""

import math
from abc import abstractmethod
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from typoscope.core.corpus import Corpus
from typoscope.core.neural import autocast, best_device, rate_factor, seeded
from typoscope.directionality.gold import Directions
from typoscope.directionality.metrics import expected_loss
from typoscope.directionality.models.network_settings import NetworkSettings, TrainingSettings
from typoscope.directionality.models.predictor import Predictor, SettingsT
from typoscope.directionality.training_set import Rows
from typoscope.formats.model_files import Arrays

_ACTIVATIONS = {"sigmoid": nn.Sigmoid, "tanh": nn.Tanh, "relu": nn.ReLU}
_MAX_BIAS = 10.0


class Scorer(nn.Module):
    """Feature vectors [languages, inputs] to scores s(u) [languages, relations]."""

    def __init__(self, inputs: int, relations: int, settings: NetworkSettings) -> None:
        super().__init__()
        self.hidden = nn.Sequential()
        for _ in range(settings.depth):
            self.hidden.append(nn.Linear(inputs, settings.hidden))
            self.hidden.append(_ACTIVATIONS[settings.activation]())
            self.hidden.append(nn.Dropout(settings.dropout))
            inputs = settings.hidden
        self.output = nn.Linear(inputs, relations)

    def initialize(self, mean_right: NDArray[np.float64]) -> None:
        """Start by predicting each relation's mean directionality, whatever the language."""
        for layer in self.hidden:
            if isinstance(layer, nn.Linear):
                nn.init.xavier_uniform_(layer.weight)
                nn.init.zeros_(layer.bias)
        nn.init.zeros_(self.output.weight)
        with torch.no_grad():
            self.output.bias.copy_(torch.tensor(mean_right).logit().clamp(-_MAX_BIAS, _MAX_BIAS))

    def forward(self, features: Tensor) -> Tensor:
        return self.output(self.hidden(features))


class Network(nn.Module):
    """A featurizer π(u) followed by a scorer."""

    def __init__(
        self, featurizer: nn.Module, size: int, relations: int, settings: NetworkSettings
    ) -> None:
        super().__init__()
        self.featurizer = featurizer
        self.scorer = Scorer(size, relations, settings)

    def forward(self, inputs: Tensor) -> Tensor:
        return self.scorer(self.featurizer(inputs))


class NeuralPredictor(Predictor[SettingsT]):
    """A model whose arrays are the weights of a Network."""

    @staticmethod
    @abstractmethod
    def build(settings: Any, relations: int) -> Network:
        """An untrained network."""

    @abstractmethod
    def inputs(self, corpus: Corpus) -> NDArray[Any]:
        """What the network reads for a corpus, as a batch of one."""

    def predict(self, corpora: Sequence[Corpus]) -> NDArray[np.float64]:
        return self._network.scorer(self._features(corpora)).double().sigmoid().numpy()

    def embed(self, corpora: Sequence[Corpus]) -> NDArray[np.float32] | None:
        hidden = self._network.scorer.hidden
        return hidden(self._features(corpora)).numpy() if len(hidden) else None

    def _features(self, corpora: Sequence[Corpus]) -> Tensor:
        featurizer = self._network.featurizer
        return torch.cat([featurizer(torch.from_numpy(self.inputs(corpus))) for corpus in corpora])

    @cached_property
    def _network(self) -> Network:
        with seeded(0):  # Building draws weights, which would disturb the caller's random state.
            network = self.build(self.settings, len(self.relations))
        network.load_state_dict({name: torch.tensor(array) for name, array in self.arrays.items()})
        return network.eval().requires_grad_(False)


def train(
    network: Network,
    epoch: Callable[[], Iterable[tuple[Rows, NDArray[Any]]]],
    targets: Directions,
    settings: TrainingSettings,
) -> Arrays:
    """Minimize equation 1 and return the weights. `epoch` yields languages and their inputs."""
    device = best_device()
    network.scorer.initialize(targets.mean_right())
    network.to(device).train()
    optimizer = _optimizer(network, settings)
    right = torch.tensor(targets.right, dtype=torch.float32, device=device)
    shares = torch.tensor(targets.shares, dtype=torch.float32, device=device)
    seen, total = 0, math.ceil(settings.epochs * len(right))
    while seen < total:
        for members, inputs in epoch():
            factor = rate_factor((seen + len(members) / 2) / total) if settings.decay else 1
            for group in optimizer.param_groups:
                group["lr"] = settings.learning_rate * factor
            with autocast(device, settings.precision):
                scores = network(torch.from_numpy(inputs).to(device))
            loss = expected_loss(scores.float().sigmoid(), right[members], shares[members]).mean()
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
            seen += len(members)
            if seen >= total:
                break
    # Half precision halves the model on disk, and it is these rounded weights that get scored.
    return {name: value.cpu().half().numpy() for name, value in network.state_dict().items()}


def _optimizer(network: nn.Module, settings: TrainingSettings) -> torch.optim.Optimizer:
    # The gradient of l2 * |w|² is 2 * l2 * w. Biases hold the starting guess, so they go free.
    parameters = list(network.parameters())
    groups: list[dict[str, Any]] = [
        {"params": [p for p in parameters if p.ndim > 1], "weight_decay": 2 * settings.l2},
        {"params": [p for p in parameters if p.ndim <= 1]},
    ]
    if settings.optimizer == "rmsprop":
        return torch.optim.RMSprop(groups, alpha=0.9)
    return {"sgd": torch.optim.SGD, "adam": torch.optim.Adam}[settings.optimizer](
        groups, fused=True
    )
