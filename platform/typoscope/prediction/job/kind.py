"""Jobs that train the model for untagged text."""

from typoscope.formats.model_files import CARD
from typoscope.jobs.kinds import MODEL, Kind, ResultFile
from typoscope.prediction.job.schema import TextJob

KIND = Kind(
    TextJob,
    "typoscope.prediction.job.launch:launch_text",
    [*MODEL, ResultFile(f"model/{CARD}", lambda content: content.startswith(b"# Model card: "))],
)
