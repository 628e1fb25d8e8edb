"""ELAN's `.eaf`: tiers of annotations, each of which labels or divides one of the tier above."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element

from typoscope.core.errors import TyposcopeError, listing
from typoscope.core.glossed_text import GlossedSentence, GlossedWord
from typoscope.formats.glossed.lines import Role, best_names, cells_of, role_of
from typoscope.formats.glossed.words import (
    Cell,
    NoGlossesError,
    grouped,
    sentence_of,
    word_of,
    words_of,
)

MAX_TIERS = 2000


@dataclass(eq=False)
class _Unit:
    """A sentence, word or morpheme, with what the tiers of its level say of it."""

    start: int  # in milliseconds
    values: dict[str, str]  # by tier
    parts: dict[str, list["_Unit"]] = field(default_factory=lambda: defaultdict(list))  # by level


@dataclass(eq=False)
class _Level:
    """A tier that divides the one above, and the tiers that label it one to one."""

    name: str
    above: "_Level | None"
    tiers: list[str]
    units: list[_Unit] = field(default_factory=list)
    roles: dict[Role, str] = field(default_factory=dict)  # the tier of each

    def value(self, unit: _Unit, role: Role) -> str:
        return unit.values.get(self.roles.get(role, ""), "")

    def form(self, unit: _Unit) -> str:
        return unit.values.get(self.roles.get("morphemes") or self.roles.get("text", self.name), "")

    @property
    def holds_sentences(self) -> bool:
        spaced = sum(" " in self.form(unit).strip() for unit in self.units) > len(self.units) / 3
        return self.above is None or "translation" in self.roles or spaced

    @property
    def is_transcription(self) -> bool:
        """With no glosses to tell, only a name or a translation sets it apart from notes."""
        text = self.roles.get("text")
        return bool(text and self.holds_sentences and (role_of(text) or len(self.roles) > 1))


def elan_sentences(root: Element, name: str, *, need_glosses: bool) -> list[GlossedSentence | None]:
    """Those of all speakers, in order of time. None is one whose lines cannot be matched."""
    levels = _levels(root, name)
    glossed = [
        level for level in levels if any(level.value(unit, "glosses") for unit in level.units)
    ]
    if not (glossed or need_glosses):
        glossed = [level for level in levels if level.is_transcription]
    if not glossed:
        tiers = listing((tier for level in levels for tier in level.tiers), most=30)
        raise NoGlossesError(
            f"{name}: no tier of glosses among {tiers}. In ELAN, name it `gloss` or `ge`, under "
            "the tier of words or morphemes that it glosses."
            if need_glosses
            else f"{name}: no tier of text among {tiers}. In ELAN, name it `text` or `tx`."
        )
    lowest = [level for level in glossed if all(other.above is not level for other in glossed)]
    timed = [entry for level in lowest for entry in _sentences(level, levels)]
    return [sentence for _, sentence in sorted(timed, key=lambda entry: entry[0])]


def _sentences(
    glossed: _Level, levels: list[_Level]
) -> Iterator[tuple[int, GlossedSentence | None]]:
    chain = [glossed]  # from the glosses up to the sentences
    while (above := chain[-1].above) and not chain[-1].holds_sentences:
        chain.append(above)
    top = chain[-1]
    # A translation may hang from the sentence as its only part.
    beside = [level for level in levels if level.above is top and level not in chain]
    for unit in top.units:
        text, translation = (
            top.value(unit, role)
            or " ".join(x.value(part, role) for x in beside for part in unit.parts[x.name])
            for role in ("text", "translation")
        )
        words = _words(unit, chain)
        yield unit.start, None if words is None else sentence_of(words, text, translation)


def _words(sentence: _Unit, chain: list[_Level]) -> list[GlossedWord] | None:
    lowest = chain[0]

    def cell(unit: _Unit) -> Cell:
        return Cell(lowest.form(unit), lowest.value(unit, "glosses"), lowest.value(unit, "classes"))

    if len(chain) == 1:  # Each annotation is a whole line.
        cells = cells_of(*cell(sentence)) if cell(sentence).gloss else []
        return None if cells is None else words_of(cells)
    units = [sentence]
    for level in reversed(chain[1:-1] or chain[:1]):
        units = [part for unit in units for part in unit.parts[level.name]]
    if len(chain) == 2:
        return list(map(word_of, grouped(map(cell, units))))
    words = (
        word_of(
            list(map(cell, unit.parts[lowest.name]))
            or [Cell(form, chain[1].value(unit, "glosses"))],
            form,
            chain[1].value(unit, "classes"),
        )
        for unit in units
        for form in [chain[1].form(unit)]
    )
    return [word for word in words if word.form]


def _levels(root: Element, name: str) -> list[_Level]:
    labelling = {
        kind.get("LINGUISTIC_TYPE_ID")
        for kind in root.iterfind("LINGUISTIC_TYPE")
        if kind.get("CONSTRAINTS") == "Symbolic_Association"
    }
    times = {
        slot.get("TIME_SLOT_ID", ""): int(value)
        for slot in root.iterfind("TIME_ORDER/TIME_SLOT")
        if (value := slot.get("TIME_VALUE", "")[:15]).isdecimal()
    }
    if len(tiers := root.findall("TIER")) > MAX_TIERS:
        raise TyposcopeError(f"{name}: over the limit of {MAX_TIERS:,} tiers. Export a part.")
    under = defaultdict(list)
    for tier in tiers:
        under[tier.get("PARENT_REF")].append(tier)
    level_of: dict[str | None, _Level] = {}
    units: dict[str, _Unit] = {}  # by annotation
    waiting = under.pop(None, [])
    for tier in waiting:  # It grows, so that each tier comes after its parent.
        tier_name, above = tier.get("TIER_ID", ""), level_of.get(tier.get("PARENT_REF"))
        waiting += under.pop(tier_name, [])
        if above and tier.get("LINGUISTIC_TYPE_REF") in labelling:
            level_of[tier_name] = above
            above.tiers.append(tier_name)
            for annotation in tier.iterfind("ANNOTATION/*"):
                if unit := units.get(annotation.get("ANNOTATION_REF", "")):
                    unit.values[tier_name] = annotation.findtext("ANNOTATION_VALUE", "")
                    units[annotation.get("ANNOTATION_ID", "")] = unit
        else:
            level_of[tier_name] = level = _Level(tier_name, above, [tier_name])
            _divide(tier, level, units, times)
    levels = list(dict.fromkeys(level_of.values()))
    for level in levels:
        level.roles = {role: tier for tier, role in best_names(level.tiers).items()}
        if not level.above and not role_of(level.name):  # It is named for its speaker.
            level.roles.setdefault("text", level.name)
    return levels


def _divide(tier: Element, level: _Level, units: dict[str, _Unit], times: dict[str, int]) -> None:
    """Make a tier's annotations the parts of those above: by reference, or else by time."""
    wholes = sorted(level.above.units if level.above else (), key=lambda unit: unit.start)
    starts, start = [whole.start for whole in wholes], 0
    for annotation in _in_order(tier.findall("ANNOTATION/*")):
        whole = units.get(annotation.get("ANNOTATION_REF", ""))
        start = whole.start if whole else times.get(annotation.get("TIME_SLOT_REF1", ""), start)
        if whole is None and wholes:
            whole = wholes[max(bisect_right(starts, start) - 1, 0)]
        unit = _Unit(start, {level.name: annotation.findtext("ANNOTATION_VALUE", "")})
        units[annotation.get("ANNOTATION_ID", "")] = unit
        level.units.append(unit)
        if whole:
            whole.parts[level.name].append(unit)


def _in_order(annotations: list[Element]) -> Iterator[Element]:
    """Each of a sentence's parts names the one before it, wherever the file lists it."""
    following = {annotation.get("PREVIOUS_ANNOTATION"): annotation for annotation in annotations}
    following.pop(None, None)
    for first in annotations:
        annotation = None if first.get("PREVIOUS_ANNOTATION") else first
        while annotation is not None:
            yield annotation
            annotation = following.pop(annotation.get("ANNOTATION_ID"), None)
