"""Jobs that fit the rankers of sources for transfer."""

from typoscope.formats.model_files import CARD
from typoscope.jobs.kinds import MODEL, Kind, ResultFile
from typoscope.transfer.ranking.job.schema import TransferJob

KIND = Kind(
    TransferJob,
    "typoscope.transfer.ranking.job.launch:launch_transfer",
    [*MODEL, ResultFile(f"model/{CARD}", lambda content: content.startswith(b"# Model card: "))],
)
