"""The rows of a feature store: what each is made from, how they are grouped, and making them."""

import hashlib
import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import pyarrow as pa

from typoscope.core.settings import fingerprint
from typoscope.core.versions import source_digest
from typoscope.directionality.statistics.records import Extra, make_records
from typoscope.formats.storage import Location
from typoscope.formats.tagged.conllu import read_treebank
from typoscope.formats.treebanks import Kind, TreebankFiles, require_one_ud_version
from typoscope.galactic.galaxy import Galaxy
from typoscope.galactic.names import Language
from typoscope.runtime.feature_store import FORMAT, Shard

# A real treebank's code, a language to synthesize, or the files of a synthetic treebank.
Spec: TypeAlias = str | Language | TreebankFiles

# These bound a task's memory at about 0.5 GB, and its time at a few seconds.
_SHARD_WORDS, _SHARD_ROWS, _SHARD_TREEBANKS = 90_000_000, 2048, 64


@dataclass(frozen=True, eq=False)
class RowInputs:
    galaxy: Galaxy
    extras: tuple[Extra, ...]
    seed: int
    labels: Mapping[str, Sequence[str]]  # relations that treebanks on disk must agree with


def plan_shards(
    inputs: RowInputs,
    synthetic: Sequence[Language],
    on_disk: Sequence[TreebankFiles],
    substrate_words: Mapping[str, int],
) -> list[Shard[Spec]]:
    """Group the rows into tasks, the longest first so that no core is left waiting at the end."""
    families = defaultdict(list)
    for language in synthetic:
        families[language.substrate].append(language)
    tiles = [
        tile for code, family in families.items() for tile in _tiles(family, substrate_words[code])
    ]
    tiles.sort(key=lambda tile: -len(tile) * substrate_words[tile[0].substrate])
    groups: list[Sequence[Spec]] = list(tiles)
    for whole in (on_disk, sorted(inputs.galaxy.treebanks)):
        groups += [whole[i : i + _SHARD_TREEBANKS] for i in range(0, len(whole), _SHARD_TREEBANKS)]
    return [Shard(group, [_fingerprint(inputs, spec) for spec in group]) for group in groups]


def make_rows(inputs: RowInputs, specs: Sequence[Spec]) -> pa.Table:
    """The rows of one shard's specs, which are all of one type and one substrate if synthetic."""
    galaxy = inputs.galaxy
    if languages := [spec for spec in specs if isinstance(spec, Language)]:
        substrate = galaxy.substrate(languages[0].substrate)
        orders = substrate.positions(languages, galaxy.orderings, seed=inputs.seed)
        records = make_records(substrate.treebank, orders, len(languages), inputs.extras)
        return _named("synthetic", languages, records)
    tables = []
    for spec in specs:
        if isinstance(spec, TreebankFiles):
            treebank, kind, language = (
                read_treebank(*spec.files),
                spec.kind,
                Language.parse(spec.code),
            )
            require_one_ud_version({**inputs.labels, str(spec.files[0]): treebank.relation_names})
        else:
            treebank, kind, language = galaxy.treebanks[str(spec)], "real", Language(str(spec))
        unmoved = np.arange(treebank.words, dtype=np.int32)
        tables.append(_named(kind, [language], make_records(treebank, [unmoved], 1, inputs.extras)))
    return pa.concat_tables(tables).combine_chunks()


def _tiles(family: Sequence[Language], words: int) -> Iterator[list[Language]]:
    """Cut one substrate's languages into squares, which share the most work on superstrates."""
    side = math.ceil(math.sqrt(len(family) * max(words / _SHARD_WORDS, 1 / _SHARD_ROWS)))
    codes = sorted({code or "" for member in family for code in (member.noun, member.verb)})
    band = {code or None: number % side for number, code in enumerate(codes)}
    tiles = defaultdict(list)
    for language in family:
        tiles[band[language.noun], band[language.verb]].append(language)
    yield from tiles.values()


def _fingerprint(inputs: RowInputs, spec: Spec) -> str:
    galaxy = inputs.galaxy
    origin: list[object]
    if isinstance(spec, Language):
        origin = [
            str(spec),
            galaxy.treebanks[spec.substrate].digest,
            galaxy.release_filter,
            inputs.seed,
        ]
        origin += [galaxy.orderings[key].digest for key in spec.orderings]
    elif isinstance(spec, TreebankFiles):
        # Hashing the content of GD's 700 GB would take as long as featurizing it.
        origin = [[str(file.absolute()), *file.stamp(), _opening(file)] for file in spec.files]
    else:
        origin = [spec, galaxy.treebanks[spec].digest]
    return fingerprint(FORMAT, source_digest(), inputs.extras, origin)


def _opening(file: Location) -> str:
    """A hash of a file's start, since draws from one substrate can have the same size and time."""
    with file.open(decompressed=False) as stream:
        return hashlib.sha256(stream.read(2**16)).hexdigest()


def _named(kind: Kind, languages: Sequence[Language], records: pa.Table) -> pa.Table:
    names: dict[str, Sequence[str | None]] = {
        "kind": [kind] * len(languages),
        "language": [str(language) for language in languages],
        "substrate": [language.substrate for language in languages],
        "noun_superstrate": [language.noun for language in languages],
        "verb_superstrate": [language.verb for language in languages],
    }
    columns = [pa.array(values, pa.string()) for values in names.values()]
    return pa.table([*columns, *records.columns], [*names, *records.column_names])
