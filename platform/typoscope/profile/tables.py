"""A profile in a few lines, for the terminal."""

from typoscope.prediction.tables import with_probability
from typoscope.profile.results import IMPUTED, Profile, Statement, TextFinding
from typoscope.reporting.tables import Row, Table


def finding(profile: Profile) -> str:
    """What the sources hold, and how often they disagree."""
    counts = [
        sum(statement.source != IMPUTED for statement in statements)
        for statements in (profile.wals, profile.grambank)
    ]
    text = "WALS has {} of its features, and Grambank {}.".format(*counts)
    if profile.text:
        shown = sum(found.text is not None for found in profile.features)
        text = f"The text shows {shown} features of {profile.language}. {text}"
    else:
        text = f"There is no text of {profile.language} here. {text}"
    disputed = sum(bool(found.disagreements) for found in profile.features)
    return f"{text} The sources disagree on {disputed}." if disputed else text


def profile_tables(profile: Profile) -> list[Table]:
    rows: list[Row] = [
        (found.feature, found.name, _shown(found.text), _listed(found.wals))
        for found in profile.features
    ]
    note = "with the probability of each value that a model gives"
    tables = [
        Table("Word order and affixes", ("WALS", "feature", "the text", "in WALS"), rows, note)
    ]
    disputes = [(f.feature, line) for f in profile.features for line in f.disagreements]
    return [Table("Disagreements", ("WALS", ""), disputes)] * bool(disputes) + tables


def _shown(text: TextFinding | None) -> str:
    return with_probability(text.value, text.probability) if text else ""


def _listed(statement: Statement | None) -> str:
    if statement is None:
        return ""
    return "imputed: " * (statement.source == IMPUTED) + with_probability(
        statement.value, statement.probability
    )
