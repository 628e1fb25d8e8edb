"""A task network with its languages and alphabets: scoring it, and storing it."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import torch
from numpy.typing import NDArray

from typoscope.core.errors import TyposcopeError, listing
from typoscope.core.neural import autocast, best_device, seeded
from typoscope.core.plugins import CodeName
from typoscope.core.vectors import LanguageVectors
from typoscope.embeddings.alphabet import Alphabet
from typoscope.embeddings.examples import Batch, Example, Examples
from typoscope.embeddings.networks.base import TaskNetwork
from typoscope.embeddings.networks.bilinear import Bilinear
from typoscope.embeddings.networks.language_model import LanguageModel
from typoscope.embeddings.networks.seq2seq import Seq2Seq
from typoscope.embeddings.networks.tagger import Tagger
from typoscope.embeddings.settings import EmbeddingSettings
from typoscope.embeddings.tasks import TASKS, Task, load_task
from typoscope.formats.model_files import Arrays, ModelFormat
from typoscope.formats.storage import Address, Location

FORMAT = ModelFormat("typoscope-embedding-model/1")
_NETWORKS: dict[str, type[TaskNetwork]] = {
    "seq2seq": Seq2Seq,
    "tagger": Tagger,
    "language_model": LanguageModel,
    "bilinear": Bilinear,
}


@dataclass(frozen=True, eq=False)
class EmbeddingModel:
    task: Task
    settings: EmbeddingSettings
    languages: tuple[str, ...]
    network: TaskNetwork

    @classmethod
    def untrained(
        cls,
        task: Task | str,
        settings: EmbeddingSettings,
        train: Examples,
        start: LanguageVectors,
        seed: int,
    ) -> Self:
        kind = _NETWORKS[settings.network.kind]
        with seeded(seed):
            network = kind(
                settings.network, kind.make_alphabets(settings.network, train), start.values
            )
        return cls(load_task(task), settings, start.languages, network.to(best_device()))

    @classmethod
    def load(cls, folder: Address, *, code: CodeName = None) -> Self:
        """A user's task needs its `code` named, unless this process has already run it."""
        return FORMAT.read(folder, lambda about, arrays: cls._stored(about, arrays, code))

    @classmethod
    def _stored(cls, about: dict[str, Any], arrays: Arrays, code: CodeName) -> Self:
        task = TASKS.restored("task", about, code)
        settings = EmbeddingSettings(**about["settings"])
        alphabets = {name: Alphabet(symbols) for name, symbols in about["alphabets"].items()}
        weights = {name: torch.tensor(array) for name, array in arrays.items()}
        with seeded(0):
            start = weights["languages.weight"].numpy()
            network = _NETWORKS[settings.network.kind](settings.network, alphabets, start)
        network.load_state_dict(weights)
        return cls(task, settings, tuple(about["languages"]), network.to(best_device()))

    def save(self, folder: Location) -> None:
        about = {
            **TASKS.stored("task", self.task),
            "settings": self.settings.model_dump(mode="json"),
            "languages": self.languages,
            "alphabets": {
                name: alphabet.symbols for name, alphabet in self.network.alphabets.items()
            },
        }
        FORMAT.write(
            folder, about, {name: weight.numpy() for name, weight in self.weights().items()}
        )

    def weights(self) -> dict[str, torch.Tensor]:
        return {name: value.cpu().clone() for name, value in self.network.state_dict().items()}

    def vectors(self) -> LanguageVectors:
        values = self.network.languages.weight.detach().cpu().numpy().copy()
        return LanguageVectors(self.languages, values)

    def loss(self, examples: Examples, rows: NDArray[np.int64]) -> float:
        """Nats for each target symbol, as a mean over languages."""
        totals = np.zeros((2, len(self.languages)))
        with self._evaluating():
            for batch in self._batches(examples, rows):
                losses = self.network.losses(batch).float().cpu().numpy()
                np.add.at(totals[0], batch.languages, losses)
                np.add.at(totals[1], batch.languages, [len(item.target) for item in batch.examples])
        return float(np.mean(totals[0] / totals[1]))

    def accuracies(self, examples: Examples, *, shuffle: int | None = None) -> NDArray[np.float64]:
        """[languages] The task's score. With a seed in `shuffle`, each language has another's
        embedding, which shows how much the network relies on them."""
        count, score = len(self.languages), self.task.score
        stand_in = np.arange(count)
        if shuffle is not None:
            order = np.random.default_rng(shuffle).permutation(count)
            stand_in[order] = np.roll(order, 1)
        # A source with several right answers counts once, against the closest.
        answers = defaultdict(list)
        with self._evaluating():
            for batch in self._batches(examples, np.arange(len(examples))):
                outputs = self.network.predict(batch._replace(languages=stand_in[batch.languages]))
                for language, (source, target, features), output in zip(
                    *batch, outputs, strict=True
                ):
                    answers[language, tuple(source), tuple(features)].append(score(target, output))
        points = np.zeros((count, 2))
        for (language, _, _), scores in answers.items():
            points[language] += min(scores, key=lambda pair: (pair[1] - pair[0], -pair[1]))
        return points[:, 0] / points[:, 1]

    def predict(self, language: str, text: str, features: str = "") -> str:
        """The task's output for a text. `features` are an inflection's tags, such as `V;PST`."""
        if language not in self.languages:
            raise TyposcopeError(
                f"The model has no language {language!r}. Choose from {listing(self.languages)}."
            )
        example = Example(self.task.parse(text), (), features.split(";") if features else ())
        if not example.source:
            return ""
        with self._evaluating():
            (output,) = self.network.predict(
                Batch(np.array([self.languages.index(language)]), [example])
            )
        return self.task.show(output)

    def _batches(self, examples: Examples, rows: NDArray[np.int64]) -> Iterator[Batch]:
        size = 2 * self.settings.training.batch_size
        return map(examples.take, examples.batches(rows, size, np.random.default_rng(0)))

    @contextmanager
    def _evaluating(self) -> Iterator[None]:
        self.network.eval()
        with torch.no_grad(), autocast(best_device(), self.settings.training.precision):
            yield
