"""Whether two texts are a text and its translation, segment by segment."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from typoscope.core.errors import TyposcopeError
from typoscope.text.alignment.bitext import MAX_PASSAGE_WORDS, Bitext, Links
from typoscope.text.alignment.lexicon import by_association
from typoscope.text.runs import Floats, maxima, sums
from typoscope.text.words import split_words

MIN_SEGMENTS = 10
_MOST_OFFSET = 50
_CORRELATION = 0.8  # of the lengths of segments that translate each other
_WORST_PAIR = -3.0  # One pair of segments can count no more than this against its neighbours.
_SUSPECT = 12.0  # a log-likelihood ratio
_CONFIRMING = 1.2  # the gain in association when a stretch is moved to its place
_TOLERATED = 0.04  # Versions of the Bible number the verses of a few chapters differently.
_MOST_TOLERATED = 100
_LEAST_BARREN = 50  # segments
_BARREN = 0.5  # of the usual share of linked words
_UNRELATED = 0.25  # a correlation of lengths
_LEAST_GAIN = 1.6  # in association, over segments that are wrongly paired
_SMALL = 3000  # words; in fewer, a free translation may show itself by its lengths alone
_SAME_LINES = "Give each segment its translation, on the same line or under the same ID."


def check_texts(texts: Sequence[str], translations: Sequence[str]) -> None:
    """What can be told without aligning."""
    if len(texts) != len(translations):
        raise TyposcopeError(
            f"The text has {len(texts):,} segments and the translation {len(translations):,}. "
            f"{_SAME_LINES}"
        )
    pairs = [pair for pair in zip(texts, translations, strict=True) if all(map(str.strip, pair))]
    if len(pairs) < MIN_SEGMENTS:
        raise TyposcopeError(
            f"Only {len(pairs)} segments have both a text and a translation, and words cannot be "
            f"aligned in fewer than {MIN_SEGMENTS}. Give a sentence, verse or paragraph a line; "
            "a few hundred do much better."
        )
    same = sum(ours.casefold().split() == theirs.casefold().split() for ours, theirs in pairs)
    if 2 * same > len(pairs):
        raise TyposcopeError(
            f"The text and its translation are identical in {same:,} of {len(pairs):,} segments. "
            "Give the language under study as the text, and the English as the translation."
        )


def check_passages(bitext: Bitext) -> None:
    lengths = np.diff([bitext.source_starts, bitext.target_starts]).max(axis=0)
    too_long = lengths > MAX_PASSAGE_WORDS
    if 2 * lengths[too_long].sum() > lengths.sum():
        first = bitext.target_starts[too_long.argmax()]
        segment = np.searchsorted(bitext.target.segment_starts, first, "right")
        raise TyposcopeError(
            f"Segment {segment:,} runs on for {lengths[too_long][0]:,} words with no break that "
            f"its translation shares, as does most of the text; the limit is {MAX_PASSAGE_WORDS}. "
            "Give a sentence, verse or paragraph a line."
        )
    if not (bitext.usable.any() and not bitext.target.punctuation.all()):
        raise TyposcopeError(f"No segment has words on both sides. {_SAME_LINES}")


def check_in_step(bitext: Bitext, texts: Sequence[str], translations: Sequence[str]) -> None:
    """Lengths suggest an offset, and words decide: a paradigm's lines are all of one length."""
    suspects = _suspects(_lengths(texts), _lengths(translations))
    if not suspects:
        return
    as_given, segments = _association(bitext), bitext.source.segment_of_word()
    for stretch, offset in suspects:
        first, stop = max(stretch.start + offset, 0), min(stretch.stop + offset, len(texts))
        moved = [*texts[:first], *texts[first - offset : stop - offset], *texts[stop:]]
        gains = _association(Bitext.of(bitext.source, split_words(moved))) - _CONFIRMING * as_given
        if gains[(first <= segments) & (segments < stop)].sum() >= 0:
            shift = f"{abs(offset)} {'later' if offset > 0 else 'earlier'}"
            raise TyposcopeError(
                f"The texts are out of step from about segment {stretch.start + 1:,}: from there, "
                f"the translation of each seems to stand {shift}. "
                f"Look there for a line that is missing, split or joined. {_SAME_LINES}"
            )


def check_related(bitext: Bitext, texts: Sequence[str], translations: Sequence[str]) -> None:
    """For texts whose links do not already prove it: their words must go together."""
    correlation = _correlation(_lengths(texts), _lengths(translations))
    if len(bitext.source.forms) < _SMALL and correlation * np.sqrt(len(texts)) > 2.5:
        return
    if _association(bitext).sum() < _LEAST_GAIN * (_association(_mispaired(bitext)).sum() + 5):
        raise TyposcopeError(
            "The texts do not seem to be translations of each other: from segment 1 on, their "
            "words go together no better than when the segments are paired at random. "
            f"{_SAME_LINES} If they are so already, give more text."
        )


def check_throughout(
    bitext: Bitext, links: Links, texts: Sequence[str], translations: Sequence[str]
) -> None:
    """Refuse a long stretch in which neither words nor lengths match as they do elsewhere."""
    segments, content = bitext.source.segment_of_word(), bitext.content
    content = content & bitext.usable[bitext.source_passages]
    words = sums(segments, content, len(texts))
    linked = sums(segments[links.source], links.probability * content[links.source], len(texts))
    window = np.ones(min(_LEAST_BARREN, len(texts)))
    shares = np.convolve(linked, window, "valid") / np.convolve(words, window, "valid").clip(1)
    stretch = _best_stretch(_BARREN * np.quantile(shares, 0.85) * words - linked)
    if stretch.stop - stretch.start < max(_LEAST_BARREN, 2 * _TOLERATED * len(texts)):
        return
    if _correlation(_lengths(texts[stretch]), _lengths(translations[stretch])) < _UNRELATED:
        raise TyposcopeError(
            f"The texts are out of step, or not translations of each other, from about segment "
            f"{stretch.start + 1:,} to about {stretch.stop:,}: neither their words nor their "
            f"lengths match there. {_SAME_LINES}"
        )


def _suspects(ours: Floats, theirs: Floats) -> list[tuple[slice, int]]:
    """Stretches whose lengths fit those of the translation some segments away, and how many."""
    in_step, found = _fit(ours, theirs), []
    padded = np.pad(theirs, _MOST_OFFSET, constant_values=np.nan)
    for offset in range(-_MOST_OFFSET, _MOST_OFFSET + 1):
        fit = _fit(ours, padded[_MOST_OFFSET + offset :][: len(ours)])
        stretch = _best_stretch(fit - in_step / 2)
        support = min(fit[stretch].sum(), (fit - in_step)[stretch].sum())
        long = stretch.stop - stretch.start > min(_TOLERATED * len(ours), _MOST_TOLERATED)
        if support > _SUSPECT and long:
            found.append((stretch.start, -support, offset, stretch))
    # The earliest is where to look for the mistake, and the strongest is the surest sign of one.
    earliest, strongest = sorted(found)[:2], sorted(found, key=lambda suspect: suspect[1])[:2]
    return list(
        {offset: (stretch, offset) for *_, offset, stretch in earliest + strongest}.values()
    )


def _lengths(segments: Sequence[str]) -> Floats:
    """Standard scores of their logarithms, and NaN for a blank."""
    lengths = np.log([len(segment.strip()) or np.nan for segment in segments])
    known = lengths[~np.isnan(lengths)]
    return np.asarray((lengths - known.mean()) / (known.std() + 1e-6)) if len(known) else lengths


def _fit(ours: Floats, theirs: Floats) -> Floats:
    """[segments] The log-likelihood ratio that two lengths are correlated, and not independent."""
    spare = 1 - _CORRELATION**2
    ratios = (theirs**2 - (theirs - _CORRELATION * ours) ** 2 / spare - np.log(spare)) / 2
    return np.nan_to_num(ratios).clip(_WORST_PAIR)


def _correlation(ours: Floats, theirs: Floats) -> float:
    known = ~np.isnan(ours + theirs)
    ours, theirs = (
        side[known] - side[known].sum() / max(known.sum(), 1) for side in (ours, theirs)
    )
    return float(ours @ theirs / np.sqrt((ours @ ours) * (theirs @ theirs) + 1e-9))


def _best_stretch(gains: Floats) -> slice:
    """The run with the greatest sum."""
    totals = np.append(0, np.cumsum(gains))
    stop = int((totals - np.minimum.accumulate(totals)).argmax())
    return slice(int(totals[: stop + 1].argmin()), stop)


def _association(bitext: Bitext) -> Floats:
    """[source words] How well each is explained by its best candidate."""
    found = by_association(bitext)
    places = np.diff(bitext.target_starts)[bitext.source_passages[found.source]]
    return np.log1p(maxima(found.source, found.ratios / places, len(bitext.lemmas)))


def _mispaired(bitext: Bitext) -> Bitext:
    """With the second half of the target's passages put first."""
    target, half = bitext.target, bitext.passages // 2
    types = np.roll(target.types, -bitext.target_starts[half])
    starts = np.append(0, np.cumsum(np.roll(np.diff(bitext.target_starts), -half)))
    return replace(bitext, target=replace(target, types=types), target_starts=starts)
