"""One model trained and scored, with the outcome stored so that it is never trained twice."""

import json
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from typoscope.core.corpus import Treebank
from typoscope.core.errors import TyposcopeError, diverged
from typoscope.core.vectors import LanguageVectors, snapshot_file
from typoscope.directionality.evaluation import evaluate
from typoscope.directionality.models import fit_model, load_model, save_model
from typoscope.directionality.models.predictor import Predictor
from typoscope.directionality.settings import CombinationSettings, ModelSettings
from typoscope.directionality.training_set import TrainingSet
from typoscope.formats.frames import read_frame
from typoscope.formats.model_files import has_model
from typoscope.formats.storage import Location

# The corpora that a model is scored on: held-out ones with gold or with noisy tags, or its own.
HELD_OUT, NOISY, SEEN = "held-out", "noisy", "seen"
ASSESSED, WORD_ORDER = "assessed", "word-order"  # further tables on the held-out ones
Corpora = Mapping[str, Mapping[str, Treebank]]


@dataclass(frozen=True)
class Fit:
    """A model's settings and training languages, and the folder for what comes of them."""

    folder: Location
    model: ModelSettings
    languages: Sequence[str]
    synthetic: bool
    seed: int
    experts: Sequence["Fit"] = ()  # for a combination: the finished fits that it would only repeat
    assessed: bool = False  # for a release

    @property
    def model_folder(self) -> Location:
        return self.folder / "model"

    @property
    def done(self) -> bool:
        return self._summary.exists()

    @property
    def seconds(self) -> float:
        return float(json.loads(self._summary.read())["seconds"])

    def predictions(self, corpora: str = HELD_OUT) -> pd.DataFrame:
        return read_frame(self._predictions(corpora))

    def run(self, everything: TrainingSet, corpora: Corpora, *, final: bool = False) -> None:
        started = time.perf_counter()
        training = everything.only(self.languages, synthetic=self.synthetic)
        corpora = {name: treebanks for name, treebanks in corpora.items() if treebanks}
        if self.experts and not final:
            tables = {name: self._mixed_predictions(name) for name in corpora}
        else:
            model = self._trained(training, final=final)
            tables = {name: evaluate(model, treebanks) for name, treebanks in corpora.items()}
            if self.assessed and HELD_OUT in corpora:
                tables[ASSESSED], tables[WORD_ORDER] = model.assess(corpora[HELD_OUT])
            if final:
                self._require_numbers(pd.concat([tables[name] for name in corpora]))
                self._save_vectors(model, {**corpora[SEEN], **corpora.get(HELD_OUT, {})})
        for name, table in tables.items():
            self._predictions(name).write(table.to_parquet())
        summary = {
            "trained_on": self.languages,
            "training_examples": len(training),
            "held_out": list(corpora.get(HELD_OUT, ())),
            "seconds": time.perf_counter() - started,
        }
        self._summary.write(json.dumps(summary, indent=1).encode())  # Last: it marks the fit done.

    def _trained(self, training: TrainingSet, *, final: bool) -> Predictor:
        if has_model(self.model_folder):  # It was stopped while it was being scored.
            return load_model(self.model_folder)
        model = self._joined() if self.experts else fit_model(self.model, training, seed=self.seed)
        if final and not all(np.isfinite(array).all() for array in model.arrays.values()):
            raise diverged(f"a final {self.model.kind} model")
        save_model(model, self.model_folder)
        return model

    def _require_numbers(self, predictions: pd.DataFrame) -> None:
        """On a fold, NaN only rules a trial out."""
        if len(lacking := predictions.loc[predictions["predicted"].isna(), "language"]):
            raise TyposcopeError(
                f"The final {self.model.kind} model predicts NaN for {lacking.iloc[0]}. Look for "
                "a division by zero, such as by the count of a tag that this language lacks."
            )

    def _mixed_predictions(self, corpora: str) -> pd.DataFrame:
        assert isinstance(self.model, CombinationSettings)
        tables = [expert.predictions(corpora) for expert in self.experts]
        mixed = self.model.mix([table["predicted"].to_numpy() for table in tables])
        return tables[0].assign(predicted=mixed)

    def _joined(self) -> Predictor:
        assert isinstance(self.model, CombinationSettings)
        return self.model.join([load_model(expert.model_folder) for expert in self.experts])

    def _save_vectors(self, model: Predictor, treebanks: Mapping[str, Treebank]) -> None:
        vectors = model.embed([treebank.tags_only() for treebank in treebanks.values()])
        if vectors is not None:
            (self.folder / snapshot_file(0)).write(
                LanguageVectors(tuple(treebanks), vectors).to_parquet()
            )

    def _predictions(self, corpora: str) -> Location:
        return self.folder / f"predictions-{corpora}.parquet"

    @property
    def _summary(self) -> Location:
        return self.folder / "fit.json"
