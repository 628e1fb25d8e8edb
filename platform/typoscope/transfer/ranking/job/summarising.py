"""Summarise the job's treebanks and texts: for the library, and as users would give them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from typoscope.core.languages import language_code
from typoscope.core.progress import track
from typoscope.datasets.translated_treebanks import treebank_text
from typoscope.datasets.varieties import Variety
from typoscope.formats.parallel.read import read_side
from typoscope.formats.storage import Address
from typoscope.formats.tagged.text import read_tagged_text
from typoscope.formats.treebanks import TreebankFiles
from typoscope.transfer.ranking.job.data import JobData
from typoscope.transfer.ranking.job.schema import TransferJob
from typoscope.transfer.ranking.languages import describe, language_key
from typoscope.transfer.ranking.library import Library
from typoscope.transfer.ranking.spelling import Spelling
from typoscope.transfer.ranking.summaries import Evidence, Summariser, Summary, known_orders

_PLAIN_SENTENCES = 1000  # of a target's text, about as many as a user might have


@dataclass(frozen=True, eq=False)
class Summarised:
    library: Library
    # By language. Each knows its language, and is named after its treebank or text.
    given: Mapping[Evidence, Mapping[str, Summary]]
    sentences: Mapping[str, int]  # the most that a language's treebank is known to have
    unlicensed: frozenset[str]  # the names of those that nothing may be learnt from


def summarise(job: TransferJob, data: JobData, folder: "Address | None") -> Summarised:
    keys, lects = list(data.lects), list(data.lects.values())
    languages = describe(keys, lects, data.finder.glottolog)
    orders = known_orders(lects, data.finder, folder)
    targets = {target for table in data.tables.values() for target, _ in table.accuracies}
    summariser, kept, sentences = Summariser(), list[Summary](), dict[str, int]()
    given: dict[Evidence, dict[str, Summary]] = {"code": {}, "tags": {}, "raw": {}}
    with track("Summarising languages", len(keys)) as advance:
        for key, language, right in zip(keys, languages, orders, strict=True):
            bare = Summary(f"{language.name} ({key})", "code", right, language=language)
            texts = _texts(bare, data.texts.get(key, {}))
            given["code"][key] = (texts or [bare])[0]
            treebank = None
            if key in data.treebanks:
                treebank, summary = _main_treebank(data.treebanks[key], job.licensed, summariser)
                given["tags"][key] = summary = replace(summary, language=language)
                sentences[key] = summary.sentences or 0
                kept += [summary] * (treebank.code in job.licensed)
            kept += texts or [bare] * (treebank is None or treebank.code not in job.licensed)
            if key in targets and (plain := _plain(treebank, data.texts.get(key, {}))):
                summary = summariser.plain(plain[0], plain[1][:_PLAIN_SENTENCES])
                given["raw"][key] = replace(summary, language=language)
            advance(1)
    for table in data.tables.values():
        sentences |= {key: max(n, sentences.get(key, 0)) for key, n in table.sentences.items()}
    fitted = (data.tables[name] for name, table in job.tables.items() if table.task)
    sources = {source for table in fitted for _, source in table.accuracies}
    sources |= {key for key, size in sentences.items() if size >= job.fewest_sentences}
    pretrained = frozenset(language_key(language_code(code)) for code in job.pretrained)
    library = Library(kept, {key: sentences.get(key) for key in sorted(sources)}, pretrained)
    codes = {treebank.code for own in data.treebanks.values() for treebank in own}
    return Summarised(library, given, sentences, frozenset(codes - set(job.licensed)))


def _main_treebank(
    treebanks: Sequence[TreebankFiles], licensed: Sequence[str], summariser: Summariser
) -> tuple[TreebankFiles, Summary]:
    """The largest, of those that are licensed if any is."""
    allowed = [treebank for treebank in treebanks if treebank.code in licensed] or treebanks
    read = [(treebank, read_tagged_text(*treebank.files)) for treebank in allowed]
    treebank, text = max(read, key=lambda pair: pair[1].corpus.words)
    return treebank, summariser.tagged(treebank.code, text)


def _texts(bare: Summary, varieties: Mapping[str, Variety]) -> list[Summary]:
    """The first text of each script and standard, such as Bokmål and Nynorsk."""
    found = dict[tuple[str, str], Summary]()
    for name, variety in varieties.items():
        kind = variety.script, "" if variety.code == language_key(variety.code) else variety.code
        if kind not in found and (spelling := Spelling.of(" ".join(_segments(variety)))):
            found[kind] = replace(bare, name=name, spelling=spelling)
    return list(found.values())


def _plain(
    treebank: TreebankFiles | None, varieties: Mapping[str, Variety]
) -> tuple[str, Sequence[str]] | None:
    """A treebank's `# text` lines, or else the text that the library is least likely to have."""
    if treebank:
        return treebank.code, treebank_text(treebank)
    return next(((name, _segments(varieties[name])) for name in reversed([*varieties])), None)


def _segments(variety: Variety) -> Sequence[str]:
    return read_side(variety.files, variety.name).texts
