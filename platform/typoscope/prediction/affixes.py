"""From a text's tallies to the features of WALS that affixes show.

With nothing to learn from, each follows from its counts by rule. A regression corrects that from
the other features, since a translation shows affixes only roughly.
"""

from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Self

import numpy as np

from typoscope.core.settings import Settings
from typoscope.directionality.label_probabilities import OTHER
from typoscope.prediction.choices import Choice, ChoiceRegression, Label, centred_logs
from typoscope.prediction.labels import leanings, text_sizes
from typoscope.prediction.regression import Floats
from typoscope.prediction.settings import StackerSettings
from typoscope.prediction.tallies import Tally
from typoscope.text.alignment.inflection import AFFIXATION
from typoscope.text.glosses.morphology import SHOWN, VALUES, value_of

_FEWEST_AFFIXES = 1
_COUNTED = SHOWN | {"26A": AFFIXATION}
# The values that no one word is an example of.
_MIXED = {
    "143A": tuple(f"Type {one} / Type {other}" for one, other in combinations("1234", 2)),
    "26A": ("Weakly prefixing", "Equal prefixing and suffixing", "Weakly suffixing"),
    "51A": (),
}
_RELATED = ("83A", "85A", "86A")
_START = np.array([3.0, 0, 0, 0])  # The rule is taken to be right about three times in four.


class AffixRegression(Settings):
    regression: ChoiceRegression

    @classmethod
    def fit(
        cls,
        settings: StackerSettings,
        tallies: Sequence[Tally],
        truths: Sequence[Mapping[str, str]],
        weights: Sequence[float],
    ) -> Self:
        choices = _choices(tallies)
        return cls(regression=ChoiceRegression.fit(settings, _START, choices, truths, weights))

    def labels(self, tally: Tally) -> dict[str, Label]:
        """None where the language more likely has a value that the text does not show."""
        found = {}
        for feature, choice in _choices([tally]).items():
            if choice.shown[0]:
                counts = tally.morphology[feature]
                allowed = [value for value, count in counts.items() if count > 0]
                allowed += _MIXED[feature] if len(allowed) > 1 else ()
                label = self.regression.label(feature, choice, counts, allowed)
                if label.probabilities[label.value] == max(label.probabilities.values()):
                    found[feature] = label
        return found


def _choices(tallies: Sequence[Tally]) -> dict[str, Choice]:
    counts = {
        feature: np.array(
            [[tally.morphology.get(feature, {}).get(v, 0.0) for v in values] for tally in tallies]
        )
        for feature, values in _COUNTED.items()
    }
    logs = {feature: centred_logs(found, 0.5) for feature, found in counts.items()}
    size, orders, choices = text_sizes(tallies), leanings(tallies), {}
    sides = [orders[name][..., 0].mean(axis=1) for name in _RELATED]
    inflected = counts["26A"] / (counts["26A"].sum(axis=1, keepdims=True) + 2)
    context = np.column_stack([np.full(len(size), 3), size, *sides, *logs.values(), 8 * inflected])
    for feature, found in counts.items():
        outcomes, totals = (*_COUNTED[feature], *_MIXED[feature], OTHER), found.sum(axis=1)
        ruled = np.equal.outer([_ruled(feature, row) for row in found], outcomes)
        own = np.pad(logs[feature], [(0, 0), (0, len(outcomes) - found.shape[1])])
        plenty = np.tanh(np.log((totals + 1) / 20))[:, None]
        signals = np.stack([ruled, ruled * plenty, own, own * plenty], axis=-1)
        shown = (totals >= _FEWEST_AFFIXES) & [tally.ordered for tally in tallies]
        choices[feature] = Choice(outcomes, signals, context, shown.tolist())
    return choices


def _ruled(feature: str, counts: Floats) -> str:
    """The value by the rule, which is that there is no affix if most examples show none."""
    commonest = _COUNTED[feature][counts.argmax()]
    if commonest not in VALUES[feature] or not counts.any():
        return commonest
    return value_of(feature, counts[: len(VALUES[feature])])
