"""What a gloss says: its lexeme, and the grammatical categories that its abbreviations name."""

import re
from enum import Flag, auto
from functools import lru_cache
from typing import NamedTuple


class Category(Flag):
    NONE = 0
    OTHER = auto()  # an abbreviation that is not known
    PERSON = auto()
    NUMBER = auto()
    CLASS = auto()  # gender or noun class
    POSSESSED = auto()
    ERGATIVE = auto()
    NOMINATIVE = auto()
    ABSOLUTIVE = auto()
    ACCUSATIVE = auto()
    GENITIVE = auto()
    OBLIQUE = auto()  # any other case
    TENSE = auto()  # or aspect or mood
    VERB_FORM = auto()  # voice, or a form that is not finite
    CONVERB = auto()  # or a medial verb
    NOMINALISER = auto()
    ADVERBIALISER = auto()
    NEGATIVE = auto()
    COPULA = auto()  # or an auxiliary
    EXISTENTIAL = auto()
    DEMONSTRATIVE = auto()
    ARTICLE = auto()
    PRONOUN = auto()
    ADPOSITION = auto()
    RELATIVE = auto()
    SUBORDINATOR = auto()
    LINKER = auto()
    COORDINATOR = auto()
    CLASSIFIER = auto()
    INTERJECTION = auto()
    NAME = auto()
    PUNCTUATION = auto()
    ANIMATE = auto()
    INTRANSITIVE = auto()
    TRANSITIVE = auto()
    CASE = ERGATIVE | NOMINATIVE | ABSOLUTIVE | ACCUSATIVE | GENITIVE | OBLIQUE
    NOMINAL = CASE | POSSESSED | ARTICLE
    VERBAL = TENSE | VERB_FORM


# The Leipzig Glossing Rules' list, and other abbreviations that grammars often use. Those in lower
# case are known in lower case too, since they are no words of the languages that people gloss in.
_ABBREVIATIONS = {
    Category.NUMBER: "sg pl DU PLUR SING DUAL PAUC PLURAL HPL NPL",
    Category.CLASS: "M F N MASC FEM NEUT ANIM INAN CL CM NC",
    Category.POSSESSED: "poss PSR",
    Category.ERGATIVE: "erg ERGATIVE",
    Category.NOMINATIVE: "NOM sbj NOMINATIVE SUBJECT",
    Category.ABSOLUTIVE: "abs ABSOLUTIVE",
    Category.ACCUSATIVE: "acc obj DOM ACCUSATIVE OBJECT",
    Category.GENITIVE: "gen GENITIVE",
    Category.OBLIQUE: "dat loc abl ALL INS instr INST COM COMIT BEN obl ESS INE iness ILL ELA elat "
    "ADE ADESS LAT PERL PROL TERM TRANSL ABE SUPER SPR SPSS DIR SIM DATIVE LOCATIVE",
    Category.TENSE: "pst PAST prs PRES fut npst NFUT pfv ipfv impf IMPFV IPF prf perf PLUP aor "
    "PRET prog PRG CONT DUR hab COMPL CPL INCOMPL INCPL ICP INC ITER INCH IMP impv IMPER HORT JUSS "
    "OPT PROH IRR REAL sbjv SUBJ IND POT DES DESID evid NARR REM TAM ASP PRESENT FUTURE PERFECT "
    "MOD ABIL OBLIG NEC DECL DCL IMPERF PERFV IMPFCT INCEP SEQ CONS",
    Category.VERB_FORM: "inf ptcp PTCP cvb icvb CONV GER caus CAU appl PASS ANTIP MID TR INTR VBLZ "
    "VBZ AV PV SS DS FIN NFIN",
    Category.CONVERB: "CVB ICVB CONV SS DS",
    Category.INTRANSITIVE: "INTR",
    Category.TRANSITIVE: "TR",
    Category.NOMINALISER: "nmlz NMZ NMLZR NZR NR MSD VN",
    Category.ADVERBIALISER: "advz ADVLZ ADV",
    Category.NEGATIVE: "neg PROH NEGATIVE NEGATION",
    Category.COPULA: "COP cop aux COPULA",
    Category.EXISTENTIAL: "EXIST EXS EXT",
    Category.DEMONSTRATIVE: "dem prox dist MED ANA ANAPH",
    Category.ARTICLE: "def indf INDEF ART DET SPEC",
    Category.PRONOUN: "PRO pron refl RFL recp RECIP LOG",
    Category.ADPOSITION: "PREP POSTP ADP",
    Category.RELATIVE: "rel RELZ RELATIVE",
    Category.SUBORDINATOR: "COMP COMPZ SUB SBRD SUBORD COND CND PURP CSL CONC TEMP QUOT QOT",
    Category.LINKER: "lnk LINK LK LIG LINKER",
    Category.COORDINATOR: "conj CNJ COORD DISJ",
    Category.CLASSIFIER: "clf CLAS CLASS",
    Category.INTERJECTION: "intj interj EXCLAM HES HESIT FILL",
    Category.NAME: "PN NAME PROPN TOPN",
    Category.PUNCTUATION: "PUNCT PUNC",
    Category.OTHER: "foc TOP emph Q excl incl RES",
}
_CATEGORIES: dict[str, Category] = {}
for _category, _names in _ABBREVIATIONS.items():
    for _name in _names.upper().split():
        _CATEGORIES[_name] = _CATEGORIES.get(_name, Category.NONE) | _category
_IN_LOWER_CASE = {name for names in _ABBREVIATIONS.values() for name in names.split()}
_AFFIXES = ("past", "pres", "pass", "nom", "imp", "cond")
_ALSO_WORDS = ("All", "Ana", "Art", "Ben", "Des", "Dom", "Name", "Pot", "Sim", "Sing", "Top")

_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")  # a comment, or a category with no form
# Glosses that describe a word, and do not translate it: `<object>`, `future.marker`, `place.name`.
_DESCRIPTION = re.compile(
    r"<[a-z ]+>|(?:[a-z]+[._ ]){0,3}(?:marker|particle|suffix|prefix|clitic)(?:[;,].*)?"
)
_NAME = re.compile(
    r"(?:(?P<place>place|country|village|river)|person(?:al)?|proper|given|family|sur|(?:wo)?man|"
    r"(?:fe)?male)(?:'s)?[._ ]?name"
)
_ALTERNATIVE = re.compile(r"[,;/]")  # `way,road`; and in `house;DAT`, nothing is lost by it
PIECE = re.compile(r"[^\s.:_\\/;<>+~&|,()\[\]\"«»“”?!*=-]+")
_PERSON = re.compile(r"([A-Za-z]{0,4})[0-9]{1,2}(?!st$|nd$|rd$|th$)([A-Za-z]{0,8})")
_NO_VOWEL = re.compile(r"[B-DF-HJ-NP-TV-XZ][b-df-hj-np-tv-xz]+")
_TENSE_ENDING = re.compile(r".+(PAST|PST|FUT|PFV)")  # NARRPAST, RECPST


class Gloss(NamedTuple):
    lexeme: tuple[str, ...]  # its words: ("go", "up") in `go.up.PST`
    categories: Category
    abbreviations: tuple[str, ...] = ()  # in capitals


def is_listed(abbreviation: str) -> bool:
    return abbreviation.upper() in _CATEGORIES


@lru_cache(maxsize=2**16)
def parse_gloss(gloss: str, *, bound: bool = False) -> Gloss:
    """Of several senses, the lexeme is the first.

    `bound` says that it glosses an affix or a clitic, where `past` is no lexeme.
    """
    if name := _NAME.fullmatch(gloss):
        return Gloss((), Category.NAME if name["place"] else Category.NAME | Category.ANIMATE)
    gloss = gloss.upper() if _DESCRIPTION.fullmatch(gloss) else gloss
    gloss = bare if PIECE.search(bare := _ASIDE.sub(".", gloss)) else gloss
    senses = list(map(PIECE.findall, _ALTERNATIVE.split(gloss)))
    alone = sum(map(len, senses)) == 1
    lexeme, categories, abbreviations = list[str](), Category.NONE, []
    for pieces in senses:
        words = []
        for piece in pieces:
            if found := _categories(piece, alone=alone, bound=bound):
                categories |= found
                abbreviations.append(piece.upper())
            elif len(piece) > 1 or alone or piece in "Iя":  # not those of `s.t.`
                words.append(piece)
        lexeme = lexeme or words
    return Gloss(tuple(lexeme), categories, tuple(abbreviations))


def _categories(piece: str, *, alone: bool, bound: bool) -> Category:
    """None if the piece is a word."""
    if piece.isdecimal():
        if piece in ("1", "2", "3"):
            return Category.PERSON
        return Category.NONE if alone and not bound else Category.CLASS
    if person := _PERSON.fullmatch(piece):
        before, after = (_CATEGORIES.get(part.upper(), Category.NONE) for part in person.groups())
        numbered = before & (Category.CLASS | Category.TENSE | Category.DEMONSTRATIVE)
        return numbered or Category.PERSON | before | after
    known = _CATEGORIES.get(piece.upper(), Category.NONE)
    if piece.isupper() and piece != "I":
        return known or (Category.TENSE if _TENSE_ENDING.fullmatch(piece) else Category.OTHER)
    if piece.istitle() and (bound or _NO_VOWEL.fullmatch(piece)):  # `=Emp`, `Ctp`
        return known or Category.OTHER
    if piece.istitle() and (not alone or piece not in _ALSO_WORDS):
        return known
    return known if piece in _IN_LOWER_CASE or (bound and piece in _AFFIXES) else Category.NONE
