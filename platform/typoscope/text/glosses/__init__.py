"""Evidence of word order from interlinear glosses."""

from typoscope.text.glosses.evidence import gloss_evidence

__all__ = ["gloss_evidence"]
