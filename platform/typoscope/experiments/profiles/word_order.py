"""What a labeller makes of each language's tags, having never seen that language's trees."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from typoscope.data.corpus import Treebank
from typoscope.data.frames import read_frame
from typoscope.data.languages import language_code, macrolanguage
from typoscope.data.storage import Location
from typoscope.data.treebanks import find_treebanks
from typoscope.directionality.gold import UNKNOWN, Directions
from typoscope.directionality.labeller.model import Labeller, Reading
from typoscope.directionality.models import save_model
from typoscope.directionality.predictor import Vocabulary
from typoscope.directionality.settings import LabellerSettings
from typoscope.directionality.sizes import MIN_SENTENCES
from typoscope.directionality.word_order import PATTERNS, by_feature
from typoscope.errors import TyposcopeError
from typoscope.experiments.launch import Launch
from typoscope.experiments.profiles.schema import WordOrderSettings
from typoscope.experiments.sources import read_treebanks
from typoscope.progress import track
from typoscope.settings import fingerprint
from typoscope.versions import source_digest


@dataclass(frozen=True)
class Fold:
    folder: Location
    held_out: Sequence[str]
    model: LabellerSettings
    seed: int

    @property
    def readings(self) -> Location:
        return self.folder / "readings.parquet"


def read_languages(folder: Location) -> dict[str, Treebank]:
    """By ISO 639-3 code, with a language's treebanks joined."""
    parts = defaultdict(list)
    for code, each in read_treebanks(
        [t for t in find_treebanks(folder) if t.kind == "real"]
    ).items():
        parts[language_code(code)].append(each)
    joined = {code: Treebank.joined(parts[code]) for code in sorted(parts)}
    return {code: each for code, each in joined.items() if each.sentences >= MIN_SENTENCES}


def held_out_readings(
    treebanks: Mapping[str, Treebank], settings: WordOrderSettings, launch: Launch
) -> tuple[pd.DataFrame, list[Fold]]:
    """A row a language, with columns `right …`, `share …` and `order …`."""
    # The folds are random, so not even they tell of families. Bokmål and Nynorsk stay together.
    groups = sorted({macrolanguage(code) for code in treebanks})
    if len(groups) < settings.folds:
        raise TyposcopeError(f"{len(groups)} languages are too few for {settings.folds} folds.")
    numbers = np.random.default_rng(launch.job.seed).permutation(len(groups)) % settings.folds
    digests = {code: each.digest for code, each in treebanks.items()}
    key = fingerprint(
        settings,
        launch.job.seed,
        digests,
        source_digest(),
    )
    folds = [
        Fold(
            launch.workspace / "trials" / key / f"fold-{number + 1}",
            [code for code in treebanks if numbers[groups.index(macrolanguage(code))] == number],
            settings.model,
            launch.job.seed,
        )
        for number in range(settings.folds)
    ]
    if pending := [fold for fold in folds if not fold.readings.exists()]:
        with track("Training labellers", len(pending)) as advance:
            for _ in launch.cluster.map(_run, launch.cluster.share(treebanks), pending, gpu=True):
                advance(1)
    tables = [read_frame(fold.readings) for fold in folds]
    return pd.concat(tables, join="inner").sort_index(), folds


def _run(treebanks: Mapping[str, Treebank], fold: Fold) -> None:
    training = {code: each for code, each in treebanks.items() if code not in fold.held_out}
    counted = Directions.count(Treebank.joined(list(training.values())), "universal")
    counted = counted.over(counted.relations)
    vocabulary = Vocabulary(
        labels="universal", relations=counted.relations, shares=counted.shares[0].tolist()
    )
    model = Labeller.learn(fold.model, training, vocabulary, fold.seed)
    save_model(model, fold.folder / "model")
    rows = {code: _profile(model.read(treebanks[code].tags_only())) for code in fold.held_out}
    fold.readings.write(pd.DataFrame.from_dict(rows, "index").to_parquet())


def _profile(reading: Reading) -> dict[str, float]:
    profile: dict[str, float] = {}
    for name, right, count in zip(reading.relations, reading.right, reading.counts, strict=True):
        if name != UNKNOWN:
            profile |= {f"right {name}": right, f"share {name}": count / reading.words}
    shares = np.concatenate([each / each.sum() for each in by_feature(reading.patterns).values()])
    return profile | {f"order {value}": s for (_, value), s in zip(PATTERNS, shares, strict=True)}
