"""The stacker: for one kind of evidence, all that stands between tallies and an answer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray

from typoscope.core.settings import Settings
from typoscope.directionality.intervals import RARE_WEIGHT, Calibration
from typoscope.prediction.affixes import AffixRegression
from typoscope.prediction.choices import Label
from typoscope.prediction.directionalities import DirectionalityRegression, Typological
from typoscope.prediction.labels import LabelRegression
from typoscope.prediction.regression import Floats
from typoscope.prediction.settings import StackerSettings
from typoscope.prediction.tallies import Tally

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class Trees:
    """What a treebank's trees show, [RELATIONS]."""

    right: Floats
    shares: Floats


@dataclass(frozen=True, eq=False)
class TrainingText:
    tally: Tally
    fold: int
    weight: float
    trees: Trees | None
    labels: Mapping[str, str]  # the language's value of each WALS feature that is known


class Stacker(Settings):
    directionalities: DirectionalityRegression
    intervals: Calibration
    word_order: LabelRegression
    affixes: AffixRegression

    @classmethod
    def fit(
        cls, settings: StackerSettings, texts: Sequence[TrainingText], typological: Typological
    ) -> Self:
        import pandas as pd

        parsed = [text for text in texts if text.trees and text.tally.ordered]
        # The intervals' widths come from errors on families that the regression has not seen.
        errors = []
        for fold in sorted({text.fold for text in parsed}):
            others = [text for text in parsed if text.fold != fold]
            regression = _regression(settings, typological, others or parsed)
            errors.append(pd.concat(_beside_truth(regression, t) for t in parsed if t.fold == fold))
        tallies, truths, weights = zip(*((t.tally, t.labels, t.weight) for t in texts), strict=True)
        return cls(
            directionalities=_regression(settings, typological, parsed),
            intervals=Calibration.cross_fit(errors),
            word_order=LabelRegression.fit(settings, tallies, truths, weights),
            affixes=AffixRegression.fit(settings, tallies, truths, weights),
        )

    def labels(self, tally: Tally) -> dict[str, Label]:
        return self.word_order.labels(tally) | self.affixes.labels(tally)

    def relations(self, tally: Tally) -> dict[str, NDArray[Any]]:
        """Columns over the RELATIONS, with `predicted`, `low`, `high` and `attested` among them."""
        columns = {name: rows[0] for name, rows in self.directionalities.evidence([tally]).items()}
        low, high = self.intervals.bounds(columns)
        return columns | {"low": low, "high": high}


def _regression(
    settings: StackerSettings, typological: Typological, texts: Sequence[TrainingText]
) -> DirectionalityRegression:
    right = np.array([text.trees.right for text in texts if text.trees])
    shares = np.array([text.trees.shares for text in texts if text.trees])
    weights = (shares + RARE_WEIGHT) * (shares > 0) * [[text.weight] for text in texts]
    return DirectionalityRegression.fit(
        settings, typological, [t.tally for t in texts], right, weights
    )


def _beside_truth(regression: DirectionalityRegression, text: TrainingText) -> "pd.DataFrame":
    import pandas as pd

    assert text.trees
    columns = {name: rows[0] for name, rows in regression.evidence([text.tally]).items()}
    table = pd.DataFrame(columns).assign(right=text.trees.right, share=text.trees.shares)
    return table[table["share"] > 0].assign(share=lambda rows: rows["share"] * text.weight)
