"""Set what a text shows beside the databases, and find where they disagree."""

from collections.abc import Iterator, Mapping

from typoscope.prediction.results import FEATURES
from typoscope.profile.counterparts import contradicting, counterparts
from typoscope.profile.results import IMPUTED, FeatureProfile, Statement, TextFinding


def compare(
    text: Mapping[str, TextFinding],
    wals: Mapping[str, Statement],
    grambank: Mapping[str, Statement],
) -> list[FeatureProfile]:
    """Disagreements with a database come first, and then those with an imputed value."""
    attested = {key: found.value for key, found in grambank.items() if found.source != IMPUTED}
    ranked = []
    for feature, name in FEATURES.items():
        shown, listed = text.get(feature), wals.get(feature)
        serious = list(_with_databases(feature, shown, listed, attested))
        slight = []
        if shown and listed and listed.source == IMPUTED and shown.value != listed.value:
            slight = [f"The text shows {shown.value}, but {listed.value} is imputed."]
        related = [grambank[key] for key in counterparts(feature) if key in grambank]
        found = FeatureProfile(feature, name, shown, listed, related, serious + slight)
        ranked.append(((not serious, not slight), found))
    return [found for _, found in sorted(ranked, key=lambda pair: pair[0])]


def _with_databases(
    feature: str, text: TextFinding | None, wals: Statement | None, grambank: Mapping[str, str]
) -> Iterator[str]:
    claims = {"The text shows": text.value} if text else {}
    if wals and wals.source != IMPUTED:
        claims["WALS has"] = wals.value
        if text and text.value != wals.value:
            yield f"The text shows {text.value}, but WALS has {wals.value}."
    for who, value in claims.items():
        if features := contradicting(feature, value, grambank):
            answers = " and ".join(f"{key} “{grambank[key]}”" for key in features)
            yield f"{who} {value}, but Grambank has {answers}."
