"""Learn a set of vectors for each area of grammar, write them, and probe them."""

import hashlib

import pandas as pd

from typoscope.core.settings import fingerprint
from typoscope.core.typology import Typology
from typoscope.core.vectors import LanguageVectors
from typoscope.datasets.download import fetch, locate
from typoscope.datasets.glottolog import Glottolog
from typoscope.datasets.grambank import read_grambank
from typoscope.datasets.wals import read_wals
from typoscope.embeddings.profiles.job.findings import Probed, ProfileFindings
from typoscope.embeddings.profiles.job.from_text import FromText
from typoscope.embeddings.profiles.job.phonology import Phonology
from typoscope.embeddings.profiles.job.probes import GRAMBANK, WALS, Subjects, run_probes
from typoscope.embeddings.profiles.job.report import finding, report_sections, summary_tables
from typoscope.embeddings.profiles.job.schema import AREAS, ProfileJob
from typoscope.embeddings.profiles.job.supervised import Supervised
from typoscope.formats.vectors.files import read_vectors
from typoscope.jobs.launch import JobResults, Launch, Outcome
from typoscope.runtime.tracking import Run


def launch_profiles(job: ProfileJob, launch: Launch) -> JobResults[ProfileFindings]:
    phonology, wals = Phonology(job, launch), read_wals(locate(job.data.wals, data=launch.data))
    published = _published(job, launch, wals)
    databases, families = _for_tasks(job, launch, wals) if job.area_tasks else ({WALS: wals}, {})
    grammar = FromText(job, launch, wals) if job.area_tasks else Supervised(job, launch, phonology)

    def learn_and_probe(seed: int, parent: Run) -> Probed:
        kept, tables = seed == job.training_seeds[0], []
        for area in AREAS:
            name = area if kept else f"{area}-seed-{seed}"
            method, split_by = (phonology, {}) if area == "phonology" else (grammar, families)
            with launch.tracker.run(name, name, parent=parent) as run:
                vectors = method.learn(area, seed, run)
                if kept:
                    (launch.folder / f"{area}.vec").write(vectors.to_word2vec().encode())
                subjects = Subjects(area, vectors, published, databases, split_by, job.probe_seeds)
                tables.append(run_probes(launch.cluster, subjects))
                if not run.finished:
                    probed = Probed(tables[-1])
                    run.log_final({"seed": seed}, probed.metrics(area))
                    run.log_file("probes.parquet", probed.own().to_parquet())
        return Probed(pd.concat(tables, ignore_index=True))

    def work(parent: Run) -> Outcome[ProfileFindings]:
        # The first seed's runs end last, so that the job's name stands for them.
        probed = {seed: learn_and_probe(seed, parent) for seed in reversed(job.training_seeds)}
        tasks = grammar.kept if isinstance(grammar, FromText) else {}
        findings = ProfileFindings({seed: probed[seed] for seed in job.training_seeds}, tasks)
        return Outcome(
            findings, summary_tables(findings), report_sections(findings), finding(findings)
        )

    versions = {
        **phonology.versions(),
        **grammar.versions(),
        **{name.lower(): database.digest() for name, database in databases.items()},
        "families": fingerprint(families),
        "published": {
            name: fingerprint(own.languages, hashlib.sha256(own.values.tobytes()).hexdigest())
            for name, own in published.items()
        },
    }
    return launch.record(versions, work)


def _published(job: ProfileJob, launch: Launch, wals: Typology) -> dict[str, LanguageVectors]:
    if not job.data.published:
        return {}
    return {
        file.plain_name.rpartition(".")[0]: read_vectors(file, wals.aliases)
        for file in locate(job.data.published, data=launch.data).files(recursive=True)
        if file.plain_name.endswith((".vec", ".lang"))
    }


def _for_tasks(
    job: ProfileJob, launch: Launch, wals: Typology
) -> tuple[dict[str, Typology], dict[str, str]]:
    """The databases to predict, and Glottolog's family for each of WALS's languages.

    The aligner was designed on half of Glottolog's families, some of which WALS names otherwise.
    """
    glottolog, databases = Glottolog(fetch("glottolog", data=launch.data)), {WALS: wals}
    if job.data.grambank:
        folder = locate(job.data.grambank, data=launch.data)
        databases[GRAMBANK] = read_grambank(folder, glottolog).by_language()
    lects = {code: glottolog.find(code) for code in wals.languages}
    return databases, {code: lect.family for code, lect in lects.items() if lect}
