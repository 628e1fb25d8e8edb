"""Jobs that train and compare models of directionality."""

import re

from typoscope.directionality.job.schema import DirectionalityJob
from typoscope.formats.model_files import CARD
from typoscope.jobs.kinds import MODEL, Kind, ResultFile

_CARD = re.compile(rb"# Model card: .*\n\nThe job `[^`]*` trained this model and wrote this card")

KIND = Kind(
    DirectionalityJob,
    "typoscope.directionality.job.launch:launch_directionality",
    [*MODEL, ResultFile(f"model/{CARD}", _CARD.match, setting="release")],
)
