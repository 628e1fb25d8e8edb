"""Jobs that make an atlas."""

from typoscope.jobs.kinds import Kind, ResultFile
from typoscope.prediction.atlas.schema import AtlasJob

TABLE = "atlas.parquet"

KIND = Kind(
    AtlasJob,
    "typoscope.prediction.atlas.launch:launch_atlas",
    [ResultFile(TABLE, lambda content: b"typoscope-atlas/" in content)],
)
