"""Write reordered trees as CoNLL-U."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from conllu.models import Metadata, Token, TokenList

from typoscope.core.corpus import NO_HEAD, Treebank

FIELDS = ("id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc")
_SPACING = ("SpaceAfter=", "SpacesAfter=", "SpacesBefore=")


def write_sentences(treebank: Treebank, lines: Sequence[str], *, name: str) -> Iterator[str]:
    """Each sentence as ten-column CoNLL-U."""
    for number, tokens in enumerate(sentence_tokens(treebank, lines), start=1):
        text = " ".join(token["form"] for token in tokens)
        yield TokenList(tokens, Metadata(sent_id=f"{name}-{number}", text=text)).serialize()


def sentence_tokens(treebank: Treebank, lines: Sequence[str]) -> Iterator[list[Token]]:
    """Each sentence's words. `lines` holds the source line of each word.

    Enhanced dependencies and notes on spacing describe the source's order, so they are left out.
    """
    heads = treebank.heads.tolist()
    for start, end in pairwise(treebank.starts.tolist()):
        tokens = []
        for word in range(start, end):
            token = Token(zip(FIELDS, [*lines[word].split("\t"), "_", "_"], strict=False))
            misc = [note for note in token["misc"].split("|") if not note.startswith(_SPACING)]
            token.update(
                id=word - start + 1,
                upos=token["upos"].strip().upper(),
                head=0 if heads[word] == NO_HEAD else heads[word] - start + 1,
                deprel=treebank.relation_names[treebank.relations[word]],
                deps="_",
                misc="|".join(misc).strip() or "_",
            )
            tokens.append(token)
        yield tokens
