"""From a user's own word classes to universal tags."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from typoscope.core.errors import TyposcopeError, listing
from typoscope.core.tags import TAG_CODES, TAG_INDEX, TAGS
from typoscope.formats.documents import tidy
from typoscope.formats.storage import Address, Location

MAX_BYTES, _LONGEST_ROW = 2**24, 300

# As Toolbox projects and FLEx's catalogue name them, in English, Spanish, Portuguese and French.
# Those that mean different things to different people (p, pp, pr, prp, pos, int) are not here.
_COMMON = {
    "ADJ": "a adj adjective adjetivo adjectif ordnum ordinal",
    "ADP": "adp adposition prep preposition preposición preposição préposition prép post postp "
    "postpos postposition posposición posposição posp",
    "ADV": "adv adverb adverbio advérbio adverbe ideo ideoph ideophone",
    "AUX": "aux auxiliary auxiliar auxiliaire cop copula cópula copule copulative modal",
    "CCONJ": "conj cnj conjunction conjunción conjunção conjonction conn connective coord "
    "coordconn coordinating coordinator",
    "DET": "det determiner determinante déterminant art article artículo artigo dem demonstrative "
    "demostrativo demonstrativo démonstratif dém quant quantifier cuantificador",
    "INTJ": "intj interj interjection interjección interjeição excl exclamation",
    "NOUN": "n nn noun nom nominal s sust subst sustantivo substantivo substantif nombre nome nf "
    "nm clf clas classifier clasificador",
    "NUM": "num numeral number cardnum card cardinal número numéral",
    "PART": "part prt ptc ptcl pcl particle partícula particule",
    "PRON": "pro pron pn pronoun pronombre pronome pronom pro-form pers interrog",
    "PROPN": "nprop propn npr pname proper name",
    "PUNCT": "punct punc punctuation",
    "SCONJ": "sub subord subordconn subordinating subordinator comp complementizer "
    "complementiser rel relativizer relativiser",
    "VERB": "v vb verb verbo verbe vi vt vd vtr vintr vitr vst vs vai vii vta vti exs existential",
}
_COMMON_TAGS = {name: tag for tag, names in _COMMON.items() for name in names.split()}
_DEMONSTRATIVE = re.compile(r"\bd[eé]m(on?stra\w*)?\b", re.IGNORECASE)
# Of several words, the one for the narrowest class counts: `proper noun`, `auxiliary verb`.
_NARROW_FIRST = ("PROPN", "AUX", "SCONJ", "PRON")
_ROW = re.compile(r'(?:"(.+?)"|(.+?))(?:\s*[,;\t]\s*|(?:\s*(?::|=|->|→))?\s+)"?(\w+|\.)"?[\s,;]*')
_HEADING = re.compile(r"u?(d|niv\w*)?_?(pos|tag|postag)s?|to|target|value|\d", re.IGNORECASE)


@dataclass(frozen=True)
class TagMap:
    """The user's entries. Behind them stand the universal tags and the common classes."""

    entries: Mapping[str, str] = field(default_factory=dict)

    def own_tag(self, word_class: str) -> str | None:
        return self.entries.get(word_class) or self._folded.get(word_class.casefold())

    def tag(self, word_class: str) -> str | None:
        if own := self.own_tag(word_class):
            return own
        if word_class.upper() in TAG_CODES and word_class != ".":
            return _universal(word_class) or "SPACE"
        return _COMMON_TAGS.get(word_class.casefold().rstrip("."))

    def tag_of_name(self, word_class: str) -> str | None:
        """As `tag`, for a class that may be spelt out or refined: `Transitive verb`, `n:Any`."""
        if whole := self.tag(word_class):
            return whole
        words = re.findall(r"[^\W\d_]+", word_class.rpartition(">")[2])  # FLEx's `v>n` derives one.
        # After the first word, an abbreviation is a subclass, as in `v.a` and `n.prop`.
        tags = [self.tag(word) for place, word in enumerate(words) if not place or len(word) > 3]
        return next((tag for tag in (*_NARROW_FIRST, *tags) if tag and tag in tags), None)

    @cached_property
    def _folded(self) -> dict[str, str]:
        return {name.casefold(): tag for name, tag in self.entries.items()}


def names_demonstratives(word_class: str) -> bool:
    return bool(_DEMONSTRATIVE.search(word_class))


def read_tag_map(source: "Address | Mapping[str, Any] | TagMap | None") -> TagMap:
    """From two columns, YAML, JSON or a dict: `n: NOUN`, or `NOUN: [n, n.poss]`."""
    if source is None or isinstance(source, TagMap):
        return source or TagMap()
    if isinstance(source, Mapping):
        return _checked(_pairs(source, "the tag map"), "the tag map")
    file = Location.of(source)
    if not file.plain_name.lower().endswith((".yaml", ".yml", ".json")):
        return _checked(_rows(file), str(file))
    from typoscope.formats.yaml_files import Document

    text = file.read_text(limit=MAX_BYTES).replace("\t", " ")  # JSON may be indented with tabs.
    return _checked(_pairs(Document.parse(text, str(file)).value, str(file)), str(file))


def unknown_classes(counts: Counter[str]) -> str:
    """The end of a message."""
    found = listing((f"{name[:30]} ({count:,})" for name, count in counts.most_common()), most=20)
    return (
        f"no universal tag is known for the word classes {found}. Give --tag-map a file with a "
        "line for each class and its tag, such as `n NOUN`."
    )


def _universal(tag: object) -> str | None:
    index = TAG_INDEX.get(str(tag).strip().upper())
    return None if index is None else TAGS[index]


def _rows(file: Location) -> Iterator[tuple[str, str, object]]:
    first = True
    for number, line in file.read_lines(limit=MAX_BYTES):
        row = _ROW.fullmatch(line.strip()) if len(line) <= _LONGEST_ROW else None
        tag = row and _universal(row[3])
        comment = line.startswith("#") and not (row and tag and (row[1] or row[2]) == "#")
        if comment or not line.strip(",; \t") or line.startswith("sep="):
            continue
        if row is None:
            raise TyposcopeError(
                f"{file}:{number}: expected a word class and then its universal tag, as in "
                f"`n NOUN`, but found {line[:60]!r}. Correct the line."
            )
        if tag or not (first and _HEADING.fullmatch(row[3])):
            yield f"{file}:{number}", row[1] or row[2], row[3]
        first = False


def _pairs(mapping: object, name: str) -> Iterator[tuple[str, str, object]]:
    if not isinstance(mapping, Mapping):
        raise TyposcopeError(f"{name}: expected lines such as `n: NOUN`. Write one for each class.")
    for key, value in mapping.items():
        if isinstance(value, list | tuple | set):
            yield from ((name, str(word_class), key) for word_class in value)
        else:
            yield name, str(key), value


def _checked(rows: Iterable[tuple[str, str, object]], name: str) -> TagMap:
    entries: dict[str, str] = {}
    for place, word_class, spelt in rows:
        if (tag := _universal(spelt)) is None:
            raise TyposcopeError(
                f"{place}: {word_class[:30]!r} is given {str(spelt)[:30]!r}, which is no universal "
                f"tag. Put the word class first, and then one of {listing(TAGS, most=len(TAGS))}."
            )
        if (earlier := entries.setdefault(tidy(word_class), tag)) != tag:
            raise TyposcopeError(
                f"{place}: {word_class[:30]!r} is given both {earlier} and {tag}. Keep one."
            )
    if not entries:
        raise TyposcopeError(f"{name}: it is empty. Give it lines such as `n NOUN`.")
    return TagMap(entries)
