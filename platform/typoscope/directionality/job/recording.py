"""What a directionality job records in MLflow, under names that line up between runs."""

from dataclasses import dataclass
from typing import Any

from typoscope.core.settings import flatten
from typoscope.directionality.evaluation import language_losses
from typoscope.directionality.job.cross_validation import Candidate
from typoscope.directionality.job.fits import Fit
from typoscope.directionality.job.schema import DirectionalityJob
from typoscope.formats.model_files import delete_model
from typoscope.runtime.tracking import MODEL_ADDRESS, Run, Tracker, metric_name

_ADDRESS = "model-address.txt"


@dataclass(frozen=True)
class Recorder:
    job: DirectionalityJob
    tracker: Tracker
    launch: Run

    def trial(self, name: str, candidate: Candidate, folds: int) -> None:
        """A child run with a loss for each fold and language, and each fold's model."""
        if not (fits := candidate.fits[:folds]):
            return
        seconds, key = candidate.seconds(folds), f"{name}-{folds}"
        with self.tracker.run(key, name, parent=self.launch, seconds_ago=seconds) as run:
            if run.finished:
                return
            complete = folds == candidate.steps
            metrics: dict[str, float] = {"folds": len(fits)}
            if complete:  # A mean or a sum over fewer folds would not be comparable.
                metrics |= {"cv_loss": candidate.loss(folds), "train_seconds": seconds}
            for fold in range(folds):
                losses = candidate.fold_losses(fold)
                metrics[metric_name("fold_loss", fold + 1)] = losses.mean(skipna=False)
                metrics |= {metric_name("loss", code): loss for code, loss in losses.items()}
            run.log_trial(self._params(candidate.system, fits[0]), metrics, complete=complete)
            for number, fit in enumerate(fits, start=1):
                _check_address(run, fit, f"fold-{number}/model")
                _log_fit(run, fit, f"fold-{number}/")
                if fit.model_folder.files():
                    _move_model(run, fit, f"fold-{number}/model")

    def final(self, candidate: Candidate, fit: Fit) -> str:
        """A child run with the test scores and the model, whose address is returned.

        Only the first seed's is registered, so that a version of a model means one launch.
        """
        system, kept = candidate.system, fit.seed == self.job.training_seeds[0]
        name, seconds = f"{system}-final" + ("" if kept else f"-seed-{fit.seed}"), fit.seconds
        with self.tracker.run(
            f"{name}-{fit.folder.name}", name, parent=self.launch, seconds_ago=seconds
        ) as run:
            address = f"runs:/{run.id}/model"
            if run.finished:
                return run.tag(MODEL_ADDRESS) or address
            scores = {"cv_loss": candidate.loss(candidate.steps)} if candidate.steps else {}
            metrics = {"train_seconds": seconds}
            if self.job.test:
                losses = language_losses(fit.predictions())
                scores["test_loss"] = losses.mean(skipna=False)
                metrics |= {metric_name("test_loss", code): loss for code, loss in losses.items()}
            run.log_final(self._params(system, fit), metrics, tested=bool(self.job.test))
            _log_fit(run, fit, "")
            if not kept:
                run.log(metrics=scores)
                run.log_model(fit.model_folder, "directionality")
                return address
            registered = f"{self.job.name}-{system}"
            return run.register_model(fit.model_folder, "directionality", registered, scores)

    def _params(self, system: str, fit: Fit) -> dict[str, Any]:
        settings = flatten(fit.model.model_dump(mode="json"))
        return {"system": system, "synthetic": fit.synthetic, "seed": fit.seed, **settings}


def _log_fit(run: Run, fit: Fit, prefix: str) -> None:
    """Record all of a fit's files but its model."""
    for file in fit.folder.files(recursive=True):
        if file.parent != fit.model_folder:
            run.log_file(prefix + file.relative_to(fit.folder), file.read())


def _move_model(run: Run, fit: Fit, path: str) -> None:
    """Keep one copy of a fold's weights. A later run that reuses the fit says where they are."""
    run.log_model(fit.model_folder, "directionality", path)
    (fit.folder / _ADDRESS).write(f"runs:/{run.id}/{path}\n".encode())
    delete_model(fit.model_folder)


def _check_address(run: Run, fit: Fit, path: str) -> None:
    """The run that was given a fold's weights may have been deleted since."""
    if not (file := fit.folder / _ADDRESS).exists():
        return
    before = file.read().decode().strip()
    if (address := run.keep_model(before, path)) is None:
        file.delete()
    elif address != before:
        file.write(f"{address}\n".encode())
