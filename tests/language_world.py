"""Eight made-up languages, in the layouts of the data sets that embedding jobs read.

Those in even places are head-final and mark the plural with a suffix. The others are head-initial,
and mark it with a prefix.
"""

import csv
import random

from artificial_translations import spelling
from typoscope.datasets.artificial import write_artificial_treebanks

CODES = ("deu", "eus", "fin", "hun", "ita", "pol", "swe", "tur")
_NOUNS = "dog cat bird horse teacher doctor farmer girl boy king friend student".split()  # noqa: SIM905
_VERBS = ("liked", "helped", "watched", "followed", "visited", "called")
_ADJECTIVES = ("big", "small", "old", "young", "happy", "tall")


def write_table(file, rows):
    file.parent.mkdir(parents=True, exist_ok=True)
    with file.open("w", newline="") as stream:
        csv.writer(stream, delimiter="," if file.suffix == ".csv" else "\t").writerows(rows)


def parallel_text(code, *, head_final, sentences=150):
    """Sentences such as `The old dogs liked the big cat.`, and their translations."""
    draw, english, translated = random.Random(0), [], []

    def phrase(noun):
        adjective, plural = draw.choice(_ADJECTIVES), draw.random() < 0.5
        stem = spelling(code + noun)
        inflected = stem + "xy" * plural if head_final else "xy" * plural + stem
        words = [spelling(code + adjective), inflected][:: 1 if head_final else -1]
        return f"{adjective} {noun}{'s' * plural}", " ".join(words)

    for _ in range(sentences):
        verb, (subject, object_) = draw.choice(_VERBS), map(phrase, draw.sample(_NOUNS, 2))
        english.append(f"The {subject[0]} {verb} the {object_[0]}.")
        predicate = [object_[1], spelling(code + verb)][:: 1 if head_final else -1]
        translated.append(" ".join([subject[1], *predicate]) + ".")
    return english, translated


def write_texts(folder):
    """All that vectors are learnt from, and a published set that lacks the last language."""
    draw = random.Random(0)

    def word():
        syllables = range(draw.randint(1, 3))
        return "".join(draw.choice("ptkmsl") + draw.choice("aiu") for _ in syllables)

    write_artificial_treebanks(folder / "ud-2", names=CODES, sentences=30)
    write_table(folder / "asjp/languages.csv", [("ID", "ISO639P3code"), *((c, c) for c in CODES)])
    forms = [(code, concept, word()) for code in CODES for concept in range(20)]
    write_table(folder / "asjp/forms.csv", [("Language_ID", "Parameter_ID", "Form"), *forms])
    for number, code in enumerate(CODES):
        rows = [(word(), word(), draw.choice(["N;GEN", "V;PST", "N;ACC"])) for _ in range(9)]
        for name in (
            "all/task1/{}-train-high",
            "all/task1/{}-dev",
            "answers/task1/{}-uncovered-test",
        ):
            write_table(folder / "sigmorphon2017" / name.format(code), rows)
        write_table(folder / f"udhr/{code}.txt", [[word() for _ in range(30)]])
        sides = parallel_text(code, head_final=number % 2 == 0)
        for name, lines in zip(("eng", code), sides, strict=True):
            table = [("index_id", "category", "text"), *((n, "x", s) for n, s in enumerate(lines))]
            write_table(folder / f"sib-200/data/annotated/{name}_Latn/train.tsv", table)
    write_table(folder / "vectors/other.vec", [(code, draw.random()) for code in CODES[:-1]])


def write_labels(folder, seed):
    """WALS, Grambank and Glottolog. With the seed 0 word order is true, and otherwise at random."""
    draw, areas = random.Random(seed), ["Phonology", "Morphology", "Word Order"]
    header = (
        "ID",
        "ISO639P3code",
        "Glottocode",
        "Family",
        "Genus",
        "Macroarea",
        "Latitude",
        "Longitude",
    )
    families = [f"fami100{3 + (n + seed) // 2 % 4}" for n in range(len(CODES))]
    languages = [
        (
            *(f"{code}a1234", code, f"{code}a1234", family, f"g{draw.random()}"),
            *(f"m{(n + seed) % 2}", draw.uniform(-60, 60), draw.uniform(-180, 180)),
        )
        for n, (code, family) in enumerate(zip(CODES, families, strict=True))
    ]
    for name, features in (
        ("wals", ("1A", "26A", "83A")),
        ("grambank", ("GB020", "GB080", "GB133")),
    ):
        values = [
            (row[0], feature, 1 + n % 2 if (seed, area) == (0, 2) else draw.randint(1, 2))
            for n, row in enumerate(languages)
            for area, feature in enumerate(features)
        ]
        tables = {
            "languages": [header, *languages],
            "areas": [("ID", "Name"), *enumerate(areas)],
            "chapters": [("ID", "Area_ID"), *((n, n) for n in range(3))],
            "parameters": [("ID", "Chapter_ID"), *((f, n) for n, f in enumerate(features))],
            "values": [("Language_ID", "Parameter_ID", "Value"), *values],
        }
        for table, rows in tables.items():
            write_table(folder / f"{name}/cldf/{table}.csv", rows)
    header = (
        "ID",
        "ISO639P3code",
        "Language_ID",
        "Family_ID",
        "Macroarea",
        "Latitude",
        "Longitude",
    )
    rows = [(row[0], row[1], "", row[3], *row[5:]) for row in languages]
    write_table(folder / "glottolog/cldf/languages.csv", [header, *rows])
    (folder / "glottolog/cldf/classification.nex").write_text("#NEXUS\n")
