"""The treebanks that a job names: found, fetched if need be, read and checked."""

from collections.abc import Mapping
from dataclasses import dataclass

from typoscope.core.corpus import Treebank
from typoscope.core.errors import TyposcopeError, listing
from typoscope.core.progress import track
from typoscope.core.typology import Typology
from typoscope.datasets.artificial import LANGUAGES, family_of, write_artificial_treebanks
from typoscope.datasets.download import fetch, locate
from typoscope.datasets.families import treebank_families
from typoscope.datasets.glottolog import Glottolog
from typoscope.datasets.wals import read_wals
from typoscope.directionality.job.folds import FoldRule
from typoscope.directionality.job.schema import DirectionalityJob
from typoscope.directionality.sizes import MAX_LENGTH, MIN_SENTENCES, require_evidence
from typoscope.formats.storage import Address, Location
from typoscope.formats.tagged.text import read_corpus_with_forms
from typoscope.formats.treebanks import TreebankFiles, find_treebanks
from typoscope.galactic.sources import choose_real, read_treebanks
from typoscope.jobs.schema import ARTIFICIAL
from typoscope.runtime.workspace import Workspace


@dataclass(frozen=True, eq=False)
class JobData:
    training: Mapping[str, Treebank]
    test: Mapping[str, Treebank]
    orderings: Location | None
    retagged: Mapping[str, Treebank]  # the languages of the folds with a tagger's tags, if asked
    tagger_accuracy: Mapping[str, float]
    names: Mapping[str, str]  # each treebank's language
    wals: Typology | None  # for scoring a release


def read_job_data(
    job: DirectionalityJob,
    workspace: Workspace,
    data: "Address | None",
    max_length: int = MAX_LENGTH,
) -> JobData:
    if job.data.treebanks == ARTIFICIAL:
        folder = workspace / ARTIFICIAL
        write_artificial_treebanks(folder)
    else:
        folder = locate(job.data.treebanks, data=data)
    found = find_treebanks(folder, split=job.data.split)
    treebanks = read_treebanks(choose_real(found, [*job.listed_languages, *job.test], folder))
    first_with: dict[str, str] = {}
    for code, treebank in treebanks.items():
        require_evidence(treebank, f"{folder}: {code}", max_length)
        if (twin := first_with.setdefault(treebank.digest, code)) != code:
            raise TyposcopeError(
                f"{folder}: {twin} and {code} hold the same trees, so neither can be held out. "
                "Leave one of them out of the job."
            )
    orderings = locate(job.data.orderings, data=data) if job.data.orderings else None
    test = {code: treebanks.pop(code) for code in job.test}
    retagged, accuracy = {}, {}
    if job.tagger_sentences:
        held_out = choose_real(found, [code for fold in job.folds for code in fold], folder)
        with track("Training taggers", len(held_out)) as advance:
            for files in held_out:
                retagged[files.code], accuracy[files.code] = _retag(
                    files, treebanks[files.code], job.tagger_sentences, job.seed
                )
                advance(1)
    names = {files.code: files.language for files in found}
    wals = job.release and job.release.wals
    typology = read_wals(locate(wals, data=data)) if wals else None
    return JobData(treebanks, test, orderings, retagged, accuracy, names, typology)


def read_families(job: DirectionalityJob, rule: FoldRule, data: "Address | None") -> dict[str, str]:
    """The family of each real treebank in the job's folder: the job's own, or else Glottolog's."""
    typed = {code: family for family, codes in job.families.items() for code in codes}
    if job.data.treebanks == ARTIFICIAL:
        return {code: typed.get(code, family_of(code)) for code in LANGUAGES}
    folder = locate(job.data.treebanks, data=data)
    real = [files for files in find_treebanks(folder) if files.kind == "real"]
    choose_real(real, [*typed, *job.train, *job.test], folder)  # It refuses a misspelt code.
    rest = [files for files in real if files.code not in typed]
    families = {files.code: "" for files in rest} | typed
    if any(files.code not in rule.exclude for files in rest):
        families |= treebank_families(rest, Glottolog(fetch("glottolog", data=data)))
    if unknown := [code for code in families if not families[code] and code not in rule.exclude]:
        raise TyposcopeError(
            f"{folder}: Glottolog gives no family for {listing(unknown)}. Give one in the job, as "
            f"in `families: {{Uralic: [{unknown[0]}]}}`, or name the treebank in folds.exclude."
        )
    return families


def _retag(
    found: TreebankFiles, treebank: Treebank, sentences: int, seed: int
) -> tuple[Treebank, float]:
    from typoscope.directionality.tagger import retag

    _, forms = read_corpus_with_forms(*found.files)
    if treebank.sentences < sentences + MIN_SENTENCES:
        raise TyposcopeError(
            f"{found.code} has {treebank.sentences} sentences, too few to train a tagger on "
            f"{sentences} and tag the rest. Lower tagger_sentences."
        )
    return retag(treebank, forms, sentences=sentences, seed=seed)
