"""The imputer's settings on held-out languages, as a task whose steps are the folds."""

from dataclasses import dataclass

import pandas as pd

from typoscope.core.typology import Typology
from typoscope.formats.frames import read_frame
from typoscope.formats.storage import Location
from typoscope.imputation.gaps import Protocol
from typoscope.imputation.settings import ImputerSettings
from typoscope.imputation.validation import held_out_guesses, validation_metrics


@dataclass(frozen=True)
class Candidate:
    model: ImputerSettings
    seed: int
    folder: Location
    protocol: Protocol
    independent_steps = True

    @property
    def steps(self) -> int:
        return self.protocol.folds

    def is_done(self, step: int) -> bool:
        return self._file(step).exists()

    def run(self, inputs: Typology, step: int) -> None:
        guesses = held_out_guesses(inputs, self.model, self.protocol, step, self.seed)
        self._file(step).write(guesses.to_parquet())

    def loss(self, steps: int) -> float:
        return validation_metrics(self.guesses(steps))["validation_loss"]

    def guesses(self, folds: int) -> pd.DataFrame:
        return pd.concat([read_frame(self._file(fold)) for fold in range(folds)], ignore_index=True)

    def _file(self, fold: int) -> Location:
        return self.folder / f"fold-{fold + 1}.parquet"
