"""What `rank` returns."""

from dataclasses import dataclass

from typoscope.core.results import Record, Result


@dataclass(frozen=True)
class Reason:
    factor: str
    points: float  # what it adds to the score, beside what it adds to the average candidate's
    detail: str


@dataclass(frozen=True, repr=False)
class RankedSource(Result):
    rank: int  # from 1
    corpus: str  # as it was given, or else the language's name
    language: str | None  # its ISO 639-3 code, if that is known
    score: float  # the points of accuracy that it is expected to gain over the average candidate
    sentences: int | None
    reasons: list[Reason]  # the most favourable first. Their points sum to the score.

    def records(self) -> list[Record]:
        points = {reason.factor: reason.points for reason in self.reasons}
        fields = {name: value for name, value in vars(self).items() if name != "reasons"}
        return [fields | dict(sorted(points.items()))]

    def _summary(self) -> str:
        return f"{self.rank}: {self.corpus}, {self.score:+.1f}"
