"""Grambank's features on the same subjects as those of WALS that a text can show.

WALS asks which order is dominant, and Grambank which are possible. So a value of WALS's only
implies that Grambank has one of some answers.
"""

from collections.abc import Mapping

Answers = Mapping[str, tuple[str, ...]]  # by feature of Grambank


def _any_of(*features: str) -> Answers:
    return dict.fromkeys(features, ("present",))


def _orders(feature: str, **values: str) -> dict[str, Answers]:
    return {value: {feature: (answer, "both")} for value, answer in values.items()}


_INITIAL, _MEDIAL, _FINAL = "GB131", "GB132", "GB133"  # the verb's place in transitive clauses
IMPLIED: Mapping[str, Mapping[str, Answers]] = {
    "81A": {
        order: _any_of((_INITIAL, _MEDIAL, _FINAL)[order.index("V")])
        for order in ("VSO", "VOS", "SVO", "OVS", "SOV", "OSV")
    },
    "82A": _orders("GB130", SV="SV", VS="VS"),
    "83A": {"VO": _any_of(_INITIAL, _MEDIAL), "OV": _any_of(_MEDIAL, _FINAL)},
    "85A": {"Prepositions": _any_of("GB074"), "Postpositions": _any_of("GB075")},
    "86A": _orders(
        "GB065", **{"Genitive-Noun": "Possessor-Possessed", "Noun-Genitive": "Possessed-Possessor"}
    ),
    "87A": _orders("GB193", **{"Adjective-Noun": "ANM - N", "Noun-Adjective": "N - ANM"}),
    "88A": _orders("GB025", **{"Demonstrative-Noun": "Dem-N", "Noun-Demonstrative": "N-Dem"}),
    "89A": _orders("GB024", **{"Numeral-Noun": "Num-N", "Noun-Numeral": "N-Num"}),
    "90A": {"Noun-Relative clause": _any_of("GB327"), "Relative clause-Noun": _any_of("GB328")},
    # Grambank counts a clitic with the affixes, where WALS counts it as a word.
    "143A": dict.fromkeys(("[Neg-V]", "[V-Neg]"), _any_of("GB107"))
    | dict.fromkeys(("NegV", "VNeg"), _any_of("GB107", "GB298", "GB299")),
    "51A": dict.fromkeys(("Case suffixes", "Case prefixes"), _any_of("GB070", "GB072")),
}


def counterparts(feature: str) -> list[str]:
    return sorted({name for answers in IMPLIED.get(feature, {}).values() for name in answers})


def contradicting(feature: str, value: str, grambank: Mapping[str, str]) -> list[str]:
    """Those of Grambank's known answers that together rule a value of WALS's out, if any do."""
    answers = IMPLIED.get(feature, {}).get(value, {})
    ruled_out = all(grambank.get(name, fits[0]) not in fits for name, fits in answers.items())
    return list(answers) if ruled_out else []
