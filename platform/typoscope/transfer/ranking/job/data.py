"""What a transfer job reads: the tables, the treebanks, and a text in each language."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from typoscope.core.errors import TyposcopeError, listing
from typoscope.core.languages import language_code
from typoscope.core.settings import fingerprint
from typoscope.core.typology import Lect
from typoscope.datasets.digests import files_digest
from typoscope.datasets.download import fetch, locate
from typoscope.datasets.glottolog import Glottolog
from typoscope.datasets.parallel import translated_varieties
from typoscope.datasets.transfer_tables import TransferTable, read_transfer_table, table_file
from typoscope.datasets.varieties import Variety
from typoscope.directionality.models import SHIPPED
from typoscope.formats.storage import Address, Location
from typoscope.formats.treebanks import TreebankFiles, find_treebanks
from typoscope.galactic.sources import choose_real
from typoscope.transfer.languages import Finder
from typoscope.transfer.ranking.job.schema import TransferJob
from typoscope.transfer.ranking.languages import language_key
from typoscope.transfer.ranking.model import SHIPPED_RANKERS

logger = logging.getLogger(__name__)

_FEWEST_TARGETS = 5


@dataclass(frozen=True, eq=False)
class JobData:
    """Languages go by `language_key`."""

    tables: Mapping[str, TransferTable]
    treebanks: Mapping[str, list[TreebankFiles]]
    texts: Mapping[str, dict[str, Variety]]  # by name, in the order of the job's data sets
    lects: Mapping[str, Lect]  # of all those languages
    finder: Finder

    def versions(self) -> dict[str, Any]:
        tables = [(sorted(t.accuracies.items()), t.sentences) for t in self.tables.values()]
        files = [f for own in self.treebanks.values() for treebank in own for f in treebank.files]
        files += [
            f for own in self.texts.values() for variety in own.values() for f in variety.files
        ]
        shipped = Location.of(SHIPPED).files(recursive=True)
        models = (file for file in shipped if file.parent.name != SHIPPED_RANKERS.name)
        return {
            "tables": fingerprint(tables),
            "texts": files_digest(files),
            "models": files_digest(models),
        }


def read_job_data(job: TransferJob, data: "Address | None") -> JobData:
    files = {name: table_file(name, job.transfer, data) for name in job.tables}
    published = {name: read_transfer_table(file) for name, file in files.items()}
    folder = locate(job.treebanks, data=data)
    found = [treebank for treebank in find_treebanks(folder) if treebank.kind == "real"]
    choose_real(found, job.licensed, folder)
    finder = Finder(Glottolog(fetch("glottolog", data=data)), data)
    tables = {name: _keyed(str(files[name]), t, finder) for name, t in published.items()}
    treebanks, texts = dict[str, list[TreebankFiles]](), dict[str, dict[str, Variety]]()
    for treebank in found:
        treebanks.setdefault(language_key(language_code(treebank.code)), []).append(treebank)
    for data_set in job.parallel:
        varieties = translated_varieties(data_set, data)
        english = [Variety("eng", "eng", "Latn", v.english, v.english) for v in varieties[:1]]
        for variety in (*english, *varieties):
            name = f"{data_set} {variety.name} ({variety.script})"
            texts.setdefault(language_key(variety.code), {})[name] = variety
    tabled = {key for table in tables.values() for pair in table.accuracies for key in pair}
    keys = sorted({*tabled, *treebanks, *texts})
    lects = {key: lect for key in keys if (lect := finder.coded(key))}
    for name, table in tables.items():
        _check(str(files[name]), table, lects, job.tables[name].held_out)
    treebanks = {key: own for key, own in treebanks.items() if key in lects}
    texts = {key: own for key, own in texts.items() if key in lects}
    return JobData(tables, treebanks, texts, lects, finder)


def _keyed(file: str, table: TransferTable, finder: Finder) -> TransferTable:
    keys = {code: language_key(code) for pair in table.accuracies for code in pair}
    if unknown := sorted(code for code, key in keys.items() if not finder.coded(key)):
        logger.warning("%s: left out for not being in Glottolog: %s.", file, listing(unknown))
    accuracies = {
        (keys[target], keys[source]): accuracy
        for (target, source), accuracy in table.accuracies.items()
        if keys[target] != keys[source] and target not in unknown and source not in unknown
    }
    sources = {source for _, source in accuracies}
    sizes = {language_key(code): size for code, size in table.sentences.items()}
    return TransferTable(accuracies, {key: size for key, size in sizes.items() if key in sources})


def _check(file: str, table: TransferTable, lects: Mapping[str, Lect], held_out: str) -> None:
    targets = {target for target, _ in table.accuracies}
    if len(targets) < _FEWEST_TARGETS:
        raise TyposcopeError(f"{file}: give at least {_FEWEST_TARGETS} targets to validate on.")
    if held_out == "family" and len({lects[target].family for target in targets}) < 2:
        raise TyposcopeError(f"{file}: its targets are of one family. Set `held_out: language`.")
