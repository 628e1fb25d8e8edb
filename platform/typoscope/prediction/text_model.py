"""The model for untagged text: a stacker for each kind of evidence, and the plain-text network."""

from dataclasses import dataclass
from typing import Any, Self

from typoscope.core.errors import TyposcopeError
from typoscope.directionality.models import SHIPPED, load_model
from typoscope.directionality.models.labeller.model import Labeller
from typoscope.formats.model_files import Arrays, ModelFormat
from typoscope.formats.storage import Address
from typoscope.jobs.addresses import open_address
from typoscope.prediction.stacker import Stacker
from typoscope.prediction.tallies import TextEvidence
from typoscope.text.raw.model import RawModel
from typoscope.text.raw.settings import RawSettings

FORMAT = ModelFormat("typoscope-text-model/1")
SHIPPED_TEXT_MODEL = SHIPPED / "text"


@dataclass(frozen=True, eq=False)
class TextModel:
    stackers: dict[TextEvidence, Stacker]
    raw: RawModel | None

    def stacker(self, evidence: TextEvidence) -> Stacker:
        if evidence not in self.stackers:
            raise TyposcopeError(
                f"This model was not trained on the evidence `{evidence}`. Leave out --model."
            )
        return self.stackers[evidence]

    def description(self) -> dict[str, Any]:
        stackers = {kind: part.model_dump(mode="json") for kind, part in self.stackers.items()}
        return {"raw": self.raw and self.raw.settings.model_dump(mode="json"), "stackers": stackers}

    def save(self, folder: Address) -> None:
        FORMAT.write(folder, self.description(), self.raw.arrays if self.raw else {})

    @classmethod
    def load(cls, folder: Address) -> Self:
        def build(description: dict[str, Any], arrays: Arrays) -> Any:
            stackers = {kind: Stacker(**part) for kind, part in description["stackers"].items()}
            settings = description["raw"]
            return cls(stackers, settings and RawModel(RawSettings(**settings), arrays))

        return FORMAT.read(folder, build)


def open_text_model(
    model: "Address | None" = None, workspace: "Address | None" = None
) -> TextModel:
    """From a folder or an MLflow address, or else the one that comes with typoscope."""
    return open_address(model or SHIPPED_TEXT_MODEL, workspace, TextModel.load)


def shipped_labeller() -> Labeller:
    """Every text model has this one read the tags that the evidence suggests."""
    labeller = load_model()
    assert isinstance(labeller, Labeller)
    return labeller
