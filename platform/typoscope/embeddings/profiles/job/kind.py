"""Jobs that learn a set of vectors for each area of grammar."""

from typoscope.embeddings.profiles.job.schema import AREAS, ProfileJob
from typoscope.formats.vectors.output import is_own_word2vec
from typoscope.jobs.kinds import Kind, ResultFile

KIND = Kind(
    ProfileJob,
    "typoscope.embeddings.profiles.job.launch:launch_profiles",
    [ResultFile(f"{area}.vec", is_own_word2vec) for area in AREAS],
)
