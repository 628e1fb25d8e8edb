"""How far variants stray from the real languages."""

from typing import Annotated

from pydantic import Field, NonNegativeFloat

from typoscope.core.settings import Settings

Probability = Annotated[float, Field(ge=0, le=1)]


class VariantSettings(Settings):
    borrowing: Probability = 0.7
    """That clauses, or noun phrases, take their order from another language."""
    mirroring: Probability = 0.25
    """That the order of clauses, or of noun phrases, is reversed."""
    straying: Probability = 0.1
    """That one relation takes its order from yet another language."""
    jitter: NonNegativeFloat = 0.7
    """The typical noise in a relation's log-odds of pointing right."""
    mixing: Probability = 0.3
    """That some of the trees come from a second substrate."""
    dropping: Probability = 0.25
    """That some or all of a relation's dependents are left out."""
    merging: Probability = 0.08
    """That a tag is confused with one that treebanks often use in its place."""
    relabelling: Probability = 0.1
    """That a kind of dependent takes another label that such words have."""
    tag_noise: Probability = 0.15
    """That up to 30% of the tags are random."""
    words: int = Field(8000, ge=200, le=100_000)
    """The size of the largest variants. Most are far smaller."""
