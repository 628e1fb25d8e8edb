"""Answering and scoring the SIGTYP 2020 shared task."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from typoscope.datasets.sigtyp import BLANK, Entry, value_number
from typoscope.imputation.imputer import Imputer

# The genera that were held out whole. Each counts as much as all the other languages together.
_CONTROLLED = ("Madang", "Mahakiranti", "Mayan", "Nilotic", "Northern Pama-Nyungan", "Tucanoan")


def fill_blanks(imputer: Imputer, blinded: Mapping[str, Entry]) -> dict[str, Entry]:
    """The imputer's table must hold these languages."""
    table = imputer.table
    asked = table.select([row for row, lect in enumerate(table.lects) if lect.id in blinded])
    filled = {key: replace(entry, values=dict(entry.values)) for key, entry in blinded.items()}
    blanks = [
        [blinded[lect.id].values.get(feature.id) == BLANK for feature in table.features]
        for lect in asked.lects
    ]
    for guesses in imputer.answer(asked, np.array(blanks)):
        feature = table.features[guesses.feature]
        for row, number in zip(guesses.rows, guesses.best.tolist(), strict=True):
            label = dict(feature.values)[number]
            filled[asked.lects[row].id].values[feature.id] = f"{number} {label}"
    return filled


def score_submission(
    submitted: Mapping[str, Entry], blinded: Mapping[str, Entry], gold: Mapping[str, Entry]
) -> pd.DataFrame:
    """A row for each blank: its `language`, its `group` of genera and whether it is `correct`."""
    rows = []
    for key, entry in blinded.items():
        said = submitted[key].values if key in submitted else {}
        answers = {feature.lower(): value_number(value) for feature, value in said.items()}
        group = entry.lect.genus if entry.lect.genus in _CONTROLLED else "other genera"
        rows += [
            (key, group, answers.get(feature.lower()) == value_number(gold[key].values[feature]))
            for feature, value in entry.values.items()
            if value == BLANK
        ]
    return pd.DataFrame(rows, columns=["language", "group", "correct"])


def accuracy_by_group(answers: pd.DataFrame, group: str) -> pd.Series:
    """The mean over each group's languages. Their mean is the task's macro accuracy."""
    return answers.groupby([group, "language"])["correct"].mean().groupby(group).mean()
