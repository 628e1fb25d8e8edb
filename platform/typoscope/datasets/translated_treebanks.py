"""A treebank as plain text with English translations, for measuring against its trees."""

from collections.abc import Iterable, Iterator

from typoscope.core.parallel_text import ParallelText, has_words
from typoscope.formats.conllu_text import Sentence, conllu_sentences
from typoscope.formats.documents import read_document
from typoscope.formats.storage import Location
from typoscope.formats.treebanks import TreebankFiles


def treebank_text(treebank: TreebankFiles) -> list[str]:
    """The `# text` of every sentence."""
    return [sentence.text for sentence in _sentences(treebank.files)]


def treebank_translations(treebank: TreebankFiles) -> tuple[ParallelText, tuple[int, ...]]:
    """The sentences that have an English translation, and their numbers in the treebank, from 0.

    A sentence of a PUD treebank without one takes that of English-PUD, if it is in the release.
    """
    pud = treebank.files[0].parent.parent / "UD_English-PUD"
    originals: dict[str, str] | None = None if treebank.code.endswith("_pud") else {}
    numbers, ids, texts, translations = [], [], [], []
    for number, sentence in enumerate(_sentences(treebank.files)):
        key = sentence.comments.get("sent_id", str(number + 1))
        if not (english := sentence.english):
            originals = _texts_by_id(pud) if originals is None else originals
            english = originals.get(key, "")
        if has_words(english) and (text := sentence.text):
            numbers.append(number)
            ids.append(key)
            texts.append(text)
            translations.append(english)
    return ParallelText(tuple(ids), tuple(texts), tuple(translations)), tuple(numbers)


def _sentences(files: Iterable[Location]) -> Iterator[Sentence]:
    for file in files:
        yield from conllu_sentences(read_document(file), str(file))


def _texts_by_id(folder: Location) -> dict[str, str]:
    files = (file for file in folder.files() if file.plain_name.endswith(".conllu"))
    return {sentence.comments.get("sent_id", ""): sentence.text for sentence in _sentences(files)}
