"""Plain names for the relations of Universal Dependencies."""

# Those of version 2, and then those that only version 1 has.
_NAMES = {
    "acl": "clause on a noun",
    "advcl": "adverbial clause",
    "advmod": "adverb",
    "amod": "adjective",
    "appos": "apposition",
    "aux": "auxiliary",
    "case": "adposition",
    "cc": "coordinator",
    "ccomp": "complement clause",
    "clf": "classifier",
    "compound": "part of a compound",
    "conj": "conjunct",
    "cop": "copula",
    "csubj": "clausal subject",
    "dep": "unspecified",
    "det": "determiner",
    "discourse": "discourse particle",
    "dislocated": "dislocated phrase",
    "expl": "expletive",
    "fixed": "part of a fixed phrase",
    "flat": "part of a name",
    "goeswith": "part of a split word",
    "iobj": "indirect object",
    "list": "list item",
    "mark": "subordinator",
    "nmod": "nominal modifier",
    "nsubj": "subject",
    "nummod": "numeral",
    "obj": "object",
    "obl": "oblique",
    "orphan": "remnant of a gap",
    "parataxis": "juxtaposed clause",
    "punct": "punctuation",
    "reparandum": "disfluency",
    "root": "root",
    "vocative": "vocative",
    "xcomp": "open complement",
    "auxpass": "passive auxiliary",
    "csubjpass": "passive clausal subject",
    "dobj": "object",
    "foreign": "foreign word",
    "mwe": "part of a fixed phrase",
    "name": "part of a name",
    "neg": "negation",
    "nsubjpass": "passive subject",
    "remnant": "remnant of a gap",
}


def plain_name(relation: str) -> str:
    """Such as `object` for `obj`. A subtype has its relation's name, and an unknown one none."""
    return _NAMES.get(relation.partition(":")[0], "")


def named(relation: str) -> str:
    """Such as `object (obj)`."""
    return f"{name} ({relation})" if (name := plain_name(relation)) else relation
