"""Tagged text and trees in Python: lists, data frames, and other libraries' documents."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

from typoscope.core.corpus import Corpus, Treebank, corpus_with_forms
from typoscope.core.errors import TyposcopeError, listing
from typoscope.formats.objects import as_frame, csv_file, text_file
from typoscope.formats.storage import Address, Location, MemoryFile, is_address
from typoscope.formats.tables import plain_heading
from typoscope.formats.tagged.conllu import COLUMNS, read_treebank
from typoscope.formats.tagged.fields import require_words
from typoscope.formats.tagged.quotation import TaggedText
from typoscope.formats.tagged.text import read_tagged_text
from typoscope.formats.treebanks import Split, TreebankFiles, find_corpora, find_treebanks

if TYPE_CHECKING:
    import pandas as pd

# An iterable holds sentences or documents. Stanza's one document is not iterable.
CorpusObject: TypeAlias = "Corpus | pd.DataFrame | Iterable[object]"

# What data frames, conllu, Stanza and UDPipe call CoNLL-U's columns, the surest first.
_HEADINGS = {
    "ID": ("tokenid", "wordid", "id"),
    "FORM": ("form", "token", "word", "text"),
    "LEMMA": ("lemma",),
    "UPOS": ("upos", "upostag", "pos", "tag"),
    "XPOS": ("xpos", "xpostag"),
    "FEATS": ("feats", "morph"),
    "HEAD": ("head", "headtokenid", "headid"),
    "DEPREL": ("deprel", "dep", "relation"),
    "DEPS": (),
    "MISC": ("misc",),
}
_TREES = (
    "Give CoNLL-U: a path, conllu's TokenLists, parsed documents, or a data frame with the columns "
    "id, upos, head and deprel. Give several corpora as separate arguments."
)


def corpus_name(corpus: object, number: int) -> str:
    """Its own, such as a synthetic language's, or else its place among the arguments."""
    name = getattr(corpus, "name", None)
    return name if isinstance(name, str) else f"corpus {number}"


def tagged_text_of(text: CorpusObject, name: str) -> TaggedText:
    """The tags of an object, and its words if it has any. `name` stands for it in messages."""
    if isinstance(text, Corpus):
        return TaggedText(text)
    if (frame := as_frame(text)) is not None:
        return read_tagged_text(csv_file(frame, name))
    sentences = _sentences(text, name)
    if file := _file(sentences, name):
        return read_tagged_text(file)
    corpus, forms = corpus_with_forms(sentences)
    require_words(len(forms), [name])
    return TaggedText(corpus, lambda start, end: forms[start:end])


def treebank_of(trees: CorpusObject, name: str) -> Treebank:
    return trees if isinstance(trees, Treebank) else read_treebank(conllu_file(trees, name))


def conllu_file(trees: CorpusObject, name: str) -> MemoryFile:
    """The CoNLL-U that would hold an object's trees."""
    if (frame := as_frame(trees)) is not None:
        columns = _columns(frame.columns)
        if missing := [c.lower() for c in ("ID", "UPOS", "HEAD", "DEPREL") if c not in columns]:
            raise TyposcopeError(f"{name} has no column {listing(missing)}. {_TREES}")
        words = frame.astype(object).where(frame.notna(), None).to_dict("records")
        # A header, so that a row is on the line that it would have in CSV.
        return text_file("#\n" + "".join(_line(word, columns) for word in words), name)
    if isinstance(trees, Corpus) or not (file := _file(_sentences(trees, name), name)):
        raise TyposcopeError(f"{name} has no trees, and this needs them. {_TREES}")
    return file


def named_treebanks(
    treebanks: Mapping[str, "Address | CorpusObject"], *, split: Split
) -> list[TreebankFiles]:
    """As `find_treebanks`, from a file, a folder or an object for each code."""
    found = []
    for code, trees in treebanks.items():
        if not is_address(trees):
            files: tuple[Location, ...] = (conllu_file(trees, code),)
        elif Location.of(trees).is_folder():
            parts = find_treebanks(trees, split=split)
            files = tuple(file for part in parts for file in part.files)
            if len(find_corpora(trees)) > 1:
                raise TyposcopeError(f"{trees} holds several treebanks. Give {code} one of them.")
        else:
            files = (Location.of(trees),)
        found.append(TreebankFiles("synthetic" if "~" in code else "real", code, files))
    if not found:
        raise TyposcopeError("treebanks is empty. Give the trees of each language under its code.")
    return sorted(found, key=lambda treebank: (treebank.kind, treebank.code))


def _sentences(text: object, name: str) -> list[Any]:
    """A word of a library's document becomes a dict."""
    if _is_document(text):
        text = [text]
    if isinstance(text, Mapping | bytes) or not isinstance(text, Iterable):
        raise TyposcopeError(
            f"{name}: expected a path, a list of sentences or a data frame, not a "
            f"{type(text).__name__}. Give several corpora as separate arguments."
        )
    sentences = [sentence for item in text for sentence in _unpacked(item)]
    is_one = bool(sentences) and hasattr(text, "metadata") and isinstance(sentences[0], Mapping)
    return [text] if is_one else sentences  # One TokenList is a list of words.


def _is_document(item: object) -> bool:
    return _has_list(item, "sentences") or hasattr(type(item), "sents")


def _has_list(item: object, name: str) -> bool:
    return isinstance(getattr(item, name, None), list)


def _unpacked(item: Any) -> Iterator[object]:
    if _has_list(item, "sentences"):  # Stanza's document
        for sentence in item.sentences:
            yield from _unpacked(sentence)
    elif _has_list(item, "words"):  # and its sentence
        yield [word.to_dict() for word in item.words]
    elif hasattr(type(item), "sents"):  # spaCy's Doc or Span, which may not be split
        split = getattr(item, "doc", item).has_annotation("SENT_START")
        for span in item.sents if split else [item]:
            yield [_spacy_word(token, span[0].i - 1) for token in span]
    else:
        yield item


def _spacy_word(token: Any, before: int) -> dict[str, object]:
    """spaCy counts words through the document, and makes a root its own head."""
    head = 0 if token.head.i == token.i else token.head.i - before
    return {
        "form": token.text,
        "lemma": token.lemma_,
        "upos": token.pos_,
        "feats": str(token.morph),
        "head": head if token.dep_ else None,
        "deprel": token.dep_,
    }


def _file(sentences: Sequence[Any], name: str) -> MemoryFile | None:
    """If the sentences are a file's lines, or have a dict for each word."""
    if all(isinstance(item, str) for item in sentences):
        lines = (item if item.endswith("\n") else item + "\n" for item in sentences)
        is_text = any("\n" in item or "\t" in item for item in sentences)
        return text_file("".join(lines), name) if is_text else None
    if not all(isinstance(sentence, list | tuple) for sentence in sentences):
        return None
    words = [word for sentence in sentences for word in sentence]
    if not words or not all(isinstance(word, Mapping) for word in words):
        return None
    columns = _columns({key for word in words for key in word})
    blocks = (
        "".join(_line(word, columns, number) for number, word in enumerate(sentence, start=1))
        for sentence in sentences
    )
    return text_file("\n".join(blocks), name)


def _columns(headings: Iterable[object]) -> dict[str, object]:
    """The heading that stands for each of CoNLL-U's columns, if any does."""
    plain = {plain_heading(str(heading)): heading for heading in headings}
    found = {column: [plain[n] for n in names if n in plain] for column, names in _HEADINGS.items()}
    return {column: fitting[0] for column, fitting in found.items() if fitting}


def _line(word: Mapping[object, object], columns: Mapping[str, object], number: int = 0) -> str:
    cells = [_cell(word.get(columns.get(column))) for column in COLUMNS]
    if "ID" not in columns:
        cells[0] = str(number)
    return "\t".join(cells) + "\n"


def _cell(value: object) -> str:
    match value:
        case None:
            return "_"
        case float() if value.is_integer():  # as pandas holds the numbers of a column with gaps
            return str(int(value))
        case Mapping():
            value = "|".join(f"{key}={part}" for key, part in value.items())
        case [first, last]:  # Stanza's multiword token
            value = f"{first}-{last}"
        case tuple() | list():  # conllu's, or its empty node
            value = "".join(map(str, value))
    return " ".join(str(value).split()) or "_"
