"""The settings of the scoring network and of its training, which several models share."""

from typing import Literal

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt

from typoscope.core.settings import Settings


class NetworkSettings(Settings):
    depth: int = Field(1, ge=0, le=16)
    """Hidden layers. Depth 0 is logistic regression."""
    hidden: int = Field(128, ge=1, le=8192)
    activation: Literal["sigmoid", "tanh", "relu"] = "relu"
    dropout: float = Field(0.2, ge=0, lt=1)


class TrainingSettings(Settings):
    optimizer: Literal["adam", "sgd", "rmsprop"] = "adam"
    learning_rate: PositiveFloat = 5e-4
    decay: bool = True
    """Warm the rate up, then lower it linearly to zero."""
    epochs: PositiveFloat = 6
    batch_size: PositiveInt = 64
    """Languages in a step."""
    l2: NonNegativeFloat = 0.0
    precision: Literal["auto", "float32"] = "auto"
    """`auto` multiplies in bfloat16 on processors that do so natively."""
