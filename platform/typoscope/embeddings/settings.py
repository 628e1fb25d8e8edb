"""The settings of the embedding models. They stand apart so that reading a job loads no torch."""

from typing import Annotated, Literal

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt

from typoscope.core.settings import Settings

Size = Annotated[int, Field(ge=2, le=4096)]
Dropout = Annotated[float, Field(ge=0, lt=1)]


class Seq2SeqSettings(Settings):
    kind: Literal["seq2seq"] = "seq2seq"
    embedding: Size = 64
    hidden: Size = Field(default=256, multiple_of=2)
    dropout: Dropout = 0.1
    pointer: bool = False
    """Let the decoder copy a source character that it attends to. The paper's model cannot."""


class TaggerSettings(Settings):
    """The sizes are those of §8.2."""

    kind: Literal["tagger"] = "tagger"
    embedding: Size = 100
    hidden: Size = 100
    layers: int = Field(default=2, ge=1, le=8)
    dropout: Dropout = 0.1
    affixes: int = Field(default=0, ge=0, le=10**6)
    """Also embed this many of the most frequent word beginnings and endings. The paper has none."""


class LanguageModelSettings(Settings):
    kind: Literal["language_model"] = "language_model"
    embedding: Size = 64
    hidden: Size = 256
    layers: int = Field(default=1, ge=1, le=8)
    dropout: Dropout = 0.0


class BilinearSettings(Settings):
    kind: Literal["bilinear"] = "bilinear"


NetworkSettings = Annotated[
    Seq2SeqSettings | TaggerSettings | LanguageModelSettings | BilinearSettings,
    Field(discriminator="kind"),
]


class TrainingSettings(Settings):
    iterations: PositiveInt = 20
    examples: PositiveInt = 256
    """An iteration draws this many training items from every language, whatever its size."""
    batch_size: PositiveInt = 128
    learning_rate: PositiveFloat = 0.003
    """Adam's, at its peak: it warms up, then falls linearly to zero."""
    weight_decay: NonNegativeFloat = 0.0
    """An L2 penalty on every weight, which leaves the embeddings only what many items show."""
    patience: PositiveInt | None = None
    """Stop after this many iterations with no better validation loss."""
    precision: Literal["auto", "float32"] = "auto"


class EmbeddingSettings(Settings):
    network: NetworkSettings
    training: TrainingSettings = TrainingSettings()
