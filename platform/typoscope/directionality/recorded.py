"""A model wherever a user says it is: in a folder, or in MLflow."""

from functools import partial

from typoscope.core.plugins import CodeName
from typoscope.directionality.models import load_model
from typoscope.directionality.models.predictor import Predictor
from typoscope.formats.storage import Address
from typoscope.jobs.addresses import open_address


def open_model(
    model: Address, workspace: "Address | None" = None, *, code: CodeName = None
) -> Predictor:
    """From a folder, `models:/NAME/VERSION`, `models:/NAME@ALIAS` or `runs:/ID/PATH`.

    No code of a user's runs, but that which `code` names.
    """
    return open_address(model, workspace, partial(load_model, code=code))
