"""Match the segments of a text with those of its translation."""

from collections import defaultdict
from dataclasses import replace
from statistics import median

from typoscope.core.errors import TyposcopeError, listing
from typoscope.core.parallel_text import ParallelText, has_words
from typoscope.formats.parallel.lengths import pair_by_length
from typoscope.formats.parallel.segments import Segment, Side, numbered
from typoscope.formats.parallel.verses import same_chapter

_Passage = tuple[list[int], list[int]]  # the numbers of its segments on each side


def pair(text: Side, translation: Side) -> ParallelText:
    """By key where both sides have keys, and otherwise by position.

    What only one side has is left out.
    """
    for side in (text, translation):
        if not side.texts:
            raise TyposcopeError(f"{side.name}: there is no text in it. Check the file.")
    if not _share_keys(text, translation):
        text, translation = _by_position(text, translation)
    ids, texts, translations, sentences = [], [], [], []
    passages = _passages(text.segments, translation.segments)
    for own, other in _with_merged_verses(passages, (text.segments, translation.segments)):
        lengths = (
            [len(side.segments[number].text) for number in numbers]
            for side, numbers in ((text, own), (translation, other))
        )
        runs = pair_by_length(*lengths)
        for place, (left, right) in enumerate(runs, start=1):
            if translation.parsed and len(other[right]) > 1:  # A pair has one tree.
                continue
            ids.append(text.segments[own[0]].keys[0] + f".{place}" * (len(runs) > 1))
            texts.append(" ".join(text.segments[number].text for number in own[left]))
            translations.append(" ".join(translation.segments[n].text for n in other[right]))
            sentences.append(other[right][0])
    if not ids:
        raise TyposcopeError(
            f"Nothing in {text.name} has a translation in {translation.name}: wherever one has "
            "text, the other is blank. Give two versions of the same passages."
        )
    parsed = tuple(sentences) if translation.parsed else None
    return ParallelText(tuple(ids), tuple(texts), tuple(translations), parsed)


def _keys(side: Side) -> dict[str, None]:
    return {key: None for segment in side.segments for key in segment.keys}


def _share_keys(text: Side, translation: Side) -> bool:
    if not (text.keyed and translation.keyed):
        return False
    own, other = _keys(text), _keys(translation)
    if not own.keys().isdisjoint(other):
        # A parser numbers its sentences from 1, whatever their IDs were.
        return not any(
            side.parsed and list(keys) == [str(n + 1) for n in range(len(keys))]
            for side, keys in ((text, own), (translation, other))
        ) or len(own) != len(other)
    if text.parsed or translation.parsed:
        return False
    raise TyposcopeError(
        f"{text.name} and {translation.name} have no ID in common: the first has "
        f"{listing(own, most=3)}, and the second {listing(other, most=3)}. Give two versions of "
        "the same passages, with the same IDs."
    )


def _by_position(text: Side, translation: Side) -> tuple[Side, Side]:
    """Both sides with positions for keys. Blank lines at the end of one need no partners."""
    sides = [
        replace(side, segments=numbered(segment.text for segment in side.segments))
        if side.keyed
        else side
        for side in (text, translation)
    ]
    lines = [len(_keys(side)) for side in sides]
    filled = [max(int(seg.keys[-1]) for seg in side.segments if seg.text) for side in sides]
    if max(filled) <= min(lines):
        return sides[0], sides[1]
    if len(sides[0].texts) == len(sides[1].texts) and (text.parsed or translation.parsed):
        # A parser drops blank lines.
        first, second = (replace(side, segments=numbered(side.texts)) for side in sides)
        return first, second
    own, other = (
        f"{count:,} {'sentences' if side.parsed else 'segments' if side.keyed else 'lines'}"
        for side, count in zip((text, translation), lines, strict=True)
    )
    raise TyposcopeError(
        f"{text.name} has {own}, but {translation.name} has {other}, so they cannot be paired in "
        "order. Give each line its translation on the same line of the other file, leaving a "
        "blank line where there is none, or give both files the same IDs in a first column."
    )


def _passages(own: list[Segment], other: list[Segment]) -> list[_Passage]:
    """Those segments with text that are linked by keys. A passage may be on one side only."""
    parents: dict[str, str] = {}

    def root(key: str) -> str:
        while key in parents:
            parents[key] = parents.get(parents[key], parents[key])
            key = parents[key]
        return key

    for segment in (*own, *other):
        for key in segment.keys[1:]:
            if (later := root(key)) != (first := root(segment.keys[0])):
                parents[later] = first
    passages: dict[str, _Passage] = defaultdict(lambda: ([], []))
    for side, segments in enumerate((own, other)):
        for number, segment in enumerate(segments):
            if has_words(segment.text):
                passages[root(segment.keys[0])][side].append(number)
    return list(passages.values())


def _with_merged_verses(
    passages: list[_Passage], sides: tuple[list[Segment], list[Segment]]
) -> list[_Passage]:
    """The passages that both sides have.

    A Bible that lacks a verse has often translated it with the one before. So a verse that is on
    one side only joins that one, for as long as this brings the two sides' lengths closer.
    """
    paired = [passage for passage in passages if all(passage)]
    if len(paired) in (0, len(passages)):
        return paired

    def length(passage: _Passage, side: int) -> int:
        return sum(len(sides[side][number].text) for number in passage[side])

    for side, segments in enumerate(sides):
        alone = {number for passage in passages if not all(passage) for number in passage[side]}
        scale = median(length(passage, side) / length(passage, 1 - side) for passage in paired)
        for passage in paired:
            numbers = passage[side]
            while (after := numbers[-1] + 1) in alone and same_chapter(
                segments[after - 1].keys[0], segments[after].keys[0]
            ):
                own, expected = length(passage, side), scale * length(passage, 1 - side)
                if own * (own + len(segments[after].text)) >= expected**2:
                    break
                numbers.append(after)
    return paired
