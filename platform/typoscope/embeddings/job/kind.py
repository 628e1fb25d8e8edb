"""Jobs that fine-tune language embeddings on a task."""

from typoscope.embeddings.job.schema import EmbeddingJob
from typoscope.formats.vectors.output import is_own_word2vec
from typoscope.jobs.kinds import MODEL, Kind, ResultFile

KIND = Kind(
    EmbeddingJob,
    "typoscope.embeddings.job.launch:launch_embeddings",
    [*MODEL, ResultFile("languages.vec", is_own_word2vec)],
)
