"""Jobs that train the English analyser."""

from typoscope.jobs.kinds import MODEL, Kind
from typoscope.text.english.job.schema import EnglishJob

KIND = Kind(EnglishJob, "typoscope.text.english.job.launch:launch_english", MODEL)
