"""Probe each snapshot of the embeddings, and record it in MLflow as training goes."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from functools import partial

import pandas as pd

from typoscope.core.typology import Typology
from typoscope.core.vectors import snapshot_file
from typoscope.embeddings.job.schema import Probing
from typoscope.embeddings.record import TrainingRecord
from typoscope.probing.cross_validation import Probe
from typoscope.probing.scores import ProbeScores
from typoscope.runtime.tracking import Run, metric_name

_MOST_HELD_OUT = 8  # families


def make_probes(
    settings: Probing, typology: Typology, languages: Iterable[str]
) -> dict[str, Probe]:
    """The paper's three settings, less any that has too few languages for every feature."""
    codes, seeds = tuple(languages), range(settings.seeds)
    make = partial(Probe, typology, codes, seeds=seeds, classifier=settings.classifier)
    probes = {
        "random": make(area=settings.area, protocol="random"),
        "family": make(area=settings.area, protocol="family"),
        "all": make(area="all", protocol="random"),
    }
    return {name: probe for name, probe in probes.items() if probe.folds}


def one_family_probe(settings: Probing, typology: Typology, languages: Iterable[str]) -> Probe:
    """The paper's own unseen setting (§4), for each of the largest families in turn."""
    codes, family_of = (
        tuple(languages),
        dict(zip(typology.languages, typology.families, strict=True)),
    )
    sizes = Counter(family_of[code] for code in typology.match(codes).values())
    largest = [family for family, size in sizes.most_common(_MOST_HELD_OUT) if size > 1]
    return Probe(
        typology,
        codes,
        area=settings.area,
        protocol="one-family",
        classifier=settings.classifier,
        held_out=largest,
    )


@dataclass
class SnapshotLog:
    run: Run
    record: TrainingRecord
    probes: dict[str, Probe]  # none for a search trial, so that the probe cannot sway the choice
    scores: list[dict[str, ProbeScores]] = field(default_factory=list)  # by iteration

    def catch_up(self, last: int) -> None:
        """Probe and record every iteration up to `last` that is stored."""
        logged = self.run.steps_logged("validation_loss")
        for step, iteration in list(enumerate(self.record.history()))[len(self.scores) : last + 1]:
            vectors = self.record.snapshot(step)
            scores = {name: probe.score(vectors) for name, probe in self.probes.items()}
            self.scores.append(scores)
            if step in logged:
                continue
            self.run.log_file(snapshot_file(step), vectors.to_parquet())
            if scores:
                table = pd.concat(
                    [found.features.assign(setting=name) for name, found in scores.items()]
                )
                self.run.log_file(f"probes/step-{step}.parquet", table.to_parquet(index=False))
            metrics = {
                name: value for name, value in asdict(iteration).items() if value is not None
            }
            for name, found in scores.items():
                means = found.by_seed().mean()
                metrics |= {metric_name(f"probe_{key}", name): mean for key, mean in means.items()}
            self.run.log(metrics=metrics, step=step)
