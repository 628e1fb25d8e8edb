"""What a labeller makes of each language's tags, having never seen that language's trees."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from typoscope.core.corpus import Treebank
from typoscope.core.errors import TyposcopeError
from typoscope.core.languages import language_code, macrolanguage
from typoscope.core.progress import track
from typoscope.core.settings import fingerprint
from typoscope.core.versions import source_digest
from typoscope.directionality.gold import UNKNOWN
from typoscope.directionality.models import save_model
from typoscope.directionality.models.labeller.model import Labeller
from typoscope.directionality.models.labeller.output import LabellerOutput
from typoscope.directionality.models.labeller.settings import LabellerSettings
from typoscope.directionality.models.predictor import Vocabulary
from typoscope.directionality.sizes import MIN_SENTENCES
from typoscope.directionality.word_order import PATTERNS, by_feature
from typoscope.embeddings.profiles.job.schema import WordOrderSettings
from typoscope.formats.frames import read_frame
from typoscope.formats.storage import Location
from typoscope.formats.treebanks import find_treebanks
from typoscope.galactic.sources import labeller_memory, read_treebanks
from typoscope.jobs.launch import Launch


@dataclass(frozen=True)
class Fold:
    folder: Location
    held_out: Sequence[str]
    model: LabellerSettings
    seed: int

    @property
    def outputs(self) -> Location:
        return self.folder / "outputs.parquet"

    def training(self, treebanks: Mapping[str, Treebank]) -> dict[str, Treebank]:
        return {code: treebanks[code] for code in treebanks if code not in self.held_out}


def read_languages(folder: Location) -> dict[str, Treebank]:
    """By ISO 639-3 code, with a language's treebanks joined."""
    parts = defaultdict(list)
    real = [files for files in find_treebanks(folder) if files.kind == "real"]
    for code, treebank in read_treebanks(real).items():
        parts[language_code(code)].append(treebank)
    joined = {code: Treebank.joined(parts[code]) for code in sorted(parts)}
    return {code: trees for code, trees in joined.items() if trees.sentences >= MIN_SENTENCES}


def held_out_outputs(
    treebanks: Mapping[str, Treebank], settings: WordOrderSettings, launch: Launch, seed: int
) -> tuple[pd.DataFrame, list[Fold]]:
    """A row a language, with columns `right …`, `share …` and `order …`."""
    # The folds are random, so not even they tell of families. Bokmål and Nynorsk stay together.
    groups = sorted({macrolanguage(code) for code in treebanks})
    if len(groups) < settings.folds:
        raise TyposcopeError(f"{len(groups)} languages are too few for {settings.folds} folds.")
    numbers = np.random.default_rng(seed).permutation(len(groups)) % settings.folds
    digests = {code: treebank.digest for code, treebank in treebanks.items()}
    key = fingerprint(settings, seed, digests, source_digest())
    folds = [
        Fold(
            launch.workspace / "trials" / key / f"fold-{number + 1}",
            [code for code in treebanks if numbers[groups.index(macrolanguage(code))] == number],
            settings.model,
            seed,
        )
        for number in range(settings.folds)
    ]
    if pending := [fold for fold in folds if not fold.outputs.exists()]:
        shared = launch.cluster.share(treebanks)
        memory = max(labeller_memory(fold.training(treebanks).values()) for fold in pending)
        with track("Training labellers", len(pending)) as advance:
            for _ in launch.cluster.map(_run, shared, pending, gpu=True, memory=memory):
                advance(1)
    tables = [read_frame(fold.outputs) for fold in folds]
    return pd.concat(tables, join="inner").sort_index(), folds


def _run(treebanks: Mapping[str, Treebank], fold: Fold) -> None:
    training = fold.training(treebanks)
    model = Labeller.learn(fold.model, training, Vocabulary.counted(training.values()), fold.seed)
    save_model(model, fold.folder / "model")
    rows = {code: _profile(model.read(treebanks[code].tags_only())) for code in fold.held_out}
    fold.outputs.write(pd.DataFrame.from_dict(rows, "index").to_parquet())


def _profile(output: LabellerOutput) -> dict[str, float]:
    profile: dict[str, float] = {}
    for name, right, count in zip(output.relations, output.right, output.counts, strict=True):
        if name != UNKNOWN:
            profile |= {f"right {name}": right, f"share {name}": count / output.words}
    shares = np.concatenate([part / part.sum() for part in by_feature(output.patterns).values()])
    return profile | {f"order {value}": s for (_, value), s in zip(PATTERNS, shares, strict=True)}
