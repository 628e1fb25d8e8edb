"""The settings of a stacker."""

from pydantic import NonNegativeFloat, PositiveFloat

from typoscope.core.settings import Settings

# The evidence's own tally, the tag labeller's, and the plain-text network's.
BySource = tuple[NonNegativeFloat, NonNegativeFloat, NonNegativeFloat]


class StackerSettings(Settings):
    arcs: BySource = (0.4, 0.3, 0.3)
    """How far each tally of arcs is trusted. The regression starts from this."""
    examples: BySource = (1, 0.2, 0.2)
    """How much an example counts in each tally."""
    shared_penalty: PositiveFloat = 0.1
    relation_penalty: PositiveFloat = 0.03
    """Ridge penalties, on the weights that all relations share and on each one's own."""
    feature_penalty: PositiveFloat = 4
    context_penalty: PositiveFloat = 3
    """The same, on what a feature's label learns from its own counts and from the others'."""
