"""The size of the English analyser's network, and how it is trained."""

from pydantic import Field

from typoscope.core.settings import Settings


class EnglishSettings(Settings):
    embedding: int = Field(96, ge=1, le=1024)
    hidden: int = Field(64, ge=1, le=1024)
    """Units in each direction of each LSTM layer."""
    layers: int = Field(3, ge=1, le=8)
    arc_units: int = Field(56, ge=1, le=1024)
    relation_units: int = Field(64, ge=1, le=1024)
    epochs: int = Field(45, ge=1, le=1000)
    batch_words: int = Field(1500, ge=1)
    learning_rate: float = Field(0.008, gt=0)
    weight_decay: float = Field(0.1, ge=0)
    dropout: float = Field(0.28, ge=0, lt=1)
    word_dropout: float = Field(1.5, ge=0)
    """A word seen n times is left with only its affixes and shape with probability a / (a + n)."""
    bare_share: float = Field(0.12, ge=0, le=1)
    """Of the sentences in each epoch, those given in lower case and without punctuation."""
