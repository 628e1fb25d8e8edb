"""Turn each text into tallies, in Parquet shards, by networks that never saw its family."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np
import pandas as pd

from typoscope.core.errors import TyposcopeError
from typoscope.core.glossed_text import GlossedText
from typoscope.core.progress import track
from typoscope.core.settings import fingerprint
from typoscope.core.versions import source_digest
from typoscope.datasets.translated_treebanks import treebank_text, treebank_translations
from typoscope.datasets.varieties import Variety
from typoscope.directionality.models import load_model
from typoscope.directionality.models.labeller.model import Labeller
from typoscope.formats.frames import read_frame
from typoscope.formats.glossed.read import read_glossed
from typoscope.formats.storage import Location
from typoscope.formats.treebanks import TreebankFiles
from typoscope.jobs.launch import Launch
from typoscope.prediction.job.data import Text
from typoscope.prediction.job.networks import Networks
from typoscope.prediction.job.schema import TextJob
from typoscope.prediction.tallies import Tally, TextEvidence, read_evidence
from typoscope.prediction.translated import english_digest, english_evidence
from typoscope.text.evidence import Evidence
from typoscope.text.glosses.evidence import gloss_evidence
from typoscope.text.raw.model import RawModel

WHOLE = 0  # in place of a sample's size
_FEWEST_SENTENCES = 50  # with translations or glosses, for a treebank to be of use
_SHARD_TEXTS = 8
_VARIETY_SAMPLES = {"sib-200": (100,)}


@dataclass(frozen=True, eq=False)
class Tallied:
    text: Text
    evidence: TextEvidence
    sample: int  # its number of sentences, or WHOLE
    sentences: int  # that the whole text has with this evidence
    tally: Tally


@dataclass(frozen=True)
class _Shard:
    evidence: TextEvidence
    sources: Sequence[TreebankFiles | Variety]
    samples: Sequence[int]
    labeller: Location
    raw: Location | None
    file: Location


def tally_texts(
    job: TextJob, texts: Sequence[Text], networks: Networks, launch: Launch
) -> list[Tallied]:
    shards: dict[Location, tuple[_Shard, list[Text]]] = {}
    for evidence in job.evidence:
        for group in _groups(texts, evidence):
            first = group[0]
            is_treebank = isinstance(first.source, TreebankFiles)
            samples = job.samples if is_treebank else _VARIETY_SAMPLES.get(first.data_set, ())
            labeller = networks.labellers[first.fold].folder
            raw = networks.raw[first.fold].folder if evidence != "glosses" else None
            contents = [text.digest for text in group]
            models = labeller.name, raw and raw.name, english_digest()
            key = fingerprint(evidence, contents, samples, models, source_digest())
            file = launch.workspace / "trials" / key / "tallies.parquet"
            sources = [text.source for text in group]
            shards[file] = _Shard(evidence, sources, samples, labeller, raw, file), group
    if pending := [shard for shard, _ in shards.values() if not shard.file.exists()]:
        with track("Tallying texts", sum(len(shard.sources) for shard in pending)) as advance:
            for count in launch.cluster.map(_write_shard, launch.cluster.share(None), pending):
                advance(count)
    return [
        Tallied(
            group[row["text"]], shard.evidence, row["sample"], row["sentences"], Tally.from_row(row)
        )
        for shard, group in shards.values()
        for row in read_frame(shard.file).to_dict("records")
    ]


def _groups(texts: Sequence[Text], evidence: TextEvidence) -> Iterator[list[Text]]:
    def place(text: Text) -> tuple[str, int]:
        return text.data_set, text.fold

    usable = [t for t in texts if evidence != "glosses" or isinstance(t.source, TreebankFiles)]
    for _, members in groupby(sorted(usable, key=place), place):
        group = list(members)
        yield from (group[n : n + _SHARD_TEXTS] for n in range(0, len(group), _SHARD_TEXTS))


def _write_shard(_: None, shard: _Shard) -> int:
    labeller, network = load_model(shard.labeller), RawModel.load(shard.raw) if shard.raw else None
    assert isinstance(labeller, Labeller)
    rows = []
    for number, source in enumerate(shard.sources):
        sentences, evidence_in = _reader(shard.evidence, source, network)
        if (
            sentences < _FEWEST_SENTENCES
            and shard.evidence != "raw"
            and isinstance(source, TreebankFiles)
        ):
            continue
        order = np.random.default_rng(0).permutation(sentences)
        for size in (WHOLE, *(size for size in shard.samples if size < sentences)):
            try:
                evidence = evidence_in(sorted(order[: size or None].tolist()))
                tally, _output = read_evidence(shard.evidence, evidence, labeller, network)
            except TyposcopeError:  # A user would get no answer, and that is what is scored.
                tally = Tally.empty()
            rows.append({"text": number, "sample": size, "sentences": sentences, **tally.to_row()})
    shard.file.write(pd.DataFrame(rows).to_parquet())
    return len(shard.sources)


def _reader(
    kind: TextEvidence, source: TreebankFiles | Variety, network: RawModel | None
) -> tuple[int, Callable[[list[int]], Evidence]]:
    """How many sentences have this kind of evidence, and the evidence in some of them."""
    if kind == "glosses":
        try:
            glossed = read_glossed(*source.files)
        except TyposcopeError:  # It has no glosses.
            glossed = GlossedText("", ())
        kept = glossed.sentences
        return len(kept), lambda rows: gloss_evidence(
            replace(glossed, sentences=tuple(kept[row] for row in rows))
        )
    if kind == "translation":
        pairs = (
            source.parallel_text()
            if isinstance(source, Variety)
            else treebank_translations(source)[0]
        )
        return len(pairs), lambda rows: english_evidence(pairs.select(rows))
    assert network is not None
    lines = source.parallel_text().texts if isinstance(source, Variety) else treebank_text(source)
    return len(lines), lambda rows: network.evidence([lines[row] for row in rows])
