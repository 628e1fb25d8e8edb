"""Lemmas by the longest known ending of a word in its class, such as `-ies` to `-y` in a plural."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

_START = "^"  # before a whole word, so that `is` can have a rule that `this` does not match
_LONGEST = 24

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
            for size in range(min(len(marked), _LONGEST) + 1):
                # An edit counts against any ending too short to hold it.
                fits = size > cut or size == cut == len(lemma) - stem == 0
                edit = (cut, lemma[stem:]) if fits else (-1, "")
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
        cut, added = self._edit(kind, (_START + form)[-_LONGEST:])
        return form[: len(form) - cut] + added or form

    def _edit(self, kind: int, marked: str) -> Edit:
        for start in range(len(marked)):
            if edit := self.rules.get((kind, marked[start:])):
                return edit
        return 0, ""
