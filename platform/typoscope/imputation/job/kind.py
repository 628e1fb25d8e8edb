"""Jobs that choose and score the imputer's settings."""

import re

from typoscope.formats.model_files import CARD
from typoscope.imputation.job.schema import ImputationJob
from typoscope.jobs.kinds import MODEL, Kind, ResultFile

_SUBMISSION = re.compile(rb"wals_code\tname\tlatitude\tlongitude\tgenus\tfamily\t")

KIND = Kind(
    ImputationJob,
    "typoscope.imputation.job.launch:launch_imputation",
    [
        *MODEL,
        ResultFile("submission.tab", _SUBMISSION.match),
        ResultFile(
            f"model/{CARD}", lambda content: content.startswith(b"# Model card: "), "release"
        ),
    ],
)
