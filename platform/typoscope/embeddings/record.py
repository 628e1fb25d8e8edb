"""The files of one training run: its history, snapshots, checkpoint and best model."""

import json
import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass

from typoscope.core.vectors import LanguageVectors, snapshot_file
from typoscope.embeddings.settings import TrainingSettings
from typoscope.formats.storage import Location


@dataclass(frozen=True)
class Iteration:
    train_loss: float | None  # None for iteration 0, which is the start
    validation_loss: float
    seconds: float


def best_iteration(history: Sequence[Iteration]) -> int:
    measured = (iteration.validation_loss for iteration in history)
    losses = [math.inf if math.isnan(loss) else loss for loss in measured]
    return losses.index(min(losses))


@dataclass(frozen=True)
class TrainingRecord:
    folder: Location

    @property
    def model_folder(self) -> Location:
        return self.folder / "model"

    def checkpoint(self, iteration: int) -> Location:
        return self.folder / f"checkpoint-{iteration}.safetensors"

    def snapshot(self, iteration: int) -> LanguageVectors:
        file = self.folder / snapshot_file(iteration)
        return LanguageVectors.from_parquet(file.read(), str(file))

    def history(self) -> list[Iteration]:
        file = self.folder / "history.json"
        return [Iteration(**row) for row in json.loads(file.read())] if file.exists() else []

    def is_finished(self, settings: TrainingSettings) -> bool:
        if not (history := self.history()):
            return False
        stale = len(history) - 1 - best_iteration(history)
        return len(history) > settings.iterations or stale >= (settings.patience or math.inf)

    def add(
        self, history: Sequence[Iteration], vectors: LanguageVectors, checkpoint: bytes
    ) -> None:
        """Store the last iteration of `history`, which counts once the history is written."""
        number = len(history) - 1
        (self.folder / snapshot_file(number)).write(vectors.to_parquet())
        self.checkpoint(number).write(checkpoint)
        (self.folder / "history.json").write(
            json.dumps([asdict(iteration) for iteration in history]).encode()
        )
        self.checkpoint(number - 1).delete()
