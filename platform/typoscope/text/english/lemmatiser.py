"""Lemmas by the longest known ending of a word in its class, such as `-ies` to `-y` in a plural."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

_START = "^"  # before a whole word, so that `is` can have a rule that `this` does not match
_LONGEST = 24

# Common in Bibles and folk tales, and rare or absent in the training text. Each lemma comes first.
_PARADIGMS = """
    arise arose arisen, awake awoke awoken, bear borne, beat beaten, behold beheld, bid bade,
    bite bitten, bleed bled, blow blew blown, cling clung, creep crept, dig dug, draw drew drawn,
    drink drank, dwell dwelt, flee fled, fling flung, forbid forbade, forgive forgave forgiven,
    forsake forsook forsaken, freeze froze, hide hid, kneel knelt, lend lent, lest, lie lain,
    loaf loaves, ox oxen, rise risen, shake shook shaken, shine shone, sing sang sung, sink sank,
    slay slew slain, smite smote smitten, sow sown, spit spat, spring sprang, strive strove,
    swear swore sworn, sweep swept, swim swam, tear tore torn, thief thieves, tread trod trodden,
    weave wove woven, weep wept, wolf wolves
"""
_IRREGULAR = {
    form: forms[0] for forms in map(str.split, _PARADIGMS.split(",")) for form in forms[1:] or forms
}

Edit = tuple[int, str]  # how many letters to cut from the end, and what to add


@dataclass(frozen=True, eq=False)
class Lemmatiser:
    rules: Mapping[tuple[int, str], Edit]  # by class and ending

    @classmethod
    def learn(cls, words: Iterable[tuple[int, str, str]]) -> "Lemmatiser":
        """From each word's class, form and lemma, in lower case."""
        rarest_first = reversed(Counter(words).most_common())
        lemmas = {(kind, form): lemma for (kind, form, lemma), _ in rarest_first}
        votes: dict[tuple[int, str], Counter[Edit]] = defaultdict(Counter)
        for (kind, form), lemma in lemmas.items():
            stem = max(size for size in range(len(form) + 1) if lemma.startswith(form[:size]))
            cut, marked = len(form) - stem, _START + form
            needed = cut + (0 < stem < len(form) and form[stem] == form[stem - 1])  # `-pped`
            for size in range(1, min(len(marked), _LONGEST) + 1):
                # An edit counts against any ending too short to hold it.
                edit = (cut, lemma[stem:]) if size >= needed else (-1, "")
                votes[kind, marked[len(marked) - size :]][edit] += 1
        rules: dict[tuple[int, str], Edit] = {}
        learnt = cls(rules)
        for kind, ending in sorted(votes, key=lambda key: len(key[1])):
            edit, count = votes[kind, ending].most_common(1)[0]
            general = count > 1 or ending.startswith(_START)
            if general and edit[0] >= 0 and edit != learnt._edit(kind, ending):
                rules[kind, ending] = edit
        return learnt

    def lemma(self, kind: int, form: str) -> str:
        if form in _IRREGULAR:
            return _IRREGULAR[form]
        cut, added = self._edit(kind, (_START + form)[-_LONGEST:])
        return form[: len(form) - cut] + added or form

    def _edit(self, kind: int, marked: str) -> Edit:
        for start in range(len(marked)):
            if edit := self.rules.get((kind, marked[start:])):
                return edit
        return 0, ""
