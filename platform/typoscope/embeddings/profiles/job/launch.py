"""Learn a set of vectors for each area of grammar, write them, and probe them."""

import hashlib

from typoscope.core.settings import fingerprint
from typoscope.core.vectors import snapshot_file
from typoscope.datasets.download import locate
from typoscope.datasets.wals import read_wals
from typoscope.embeddings.profiles.job.findings import Probed, ProfileFindings
from typoscope.embeddings.profiles.job.probes import Subjects, run_probes
from typoscope.embeddings.profiles.job.report import report_sections, summary_tables
from typoscope.embeddings.profiles.job.schema import ProfileJob
from typoscope.embeddings.profiles.job.vectors import Words, learn_vectors
from typoscope.embeddings.profiles.job.word_order import held_out_outputs, read_languages
from typoscope.formats.vectors.files import read_vectors
from typoscope.jobs.launch import JobResults, Launch, Outcome
from typoscope.runtime.tracking import Run


def launch_profiles(job: ProfileJob, launch: Launch) -> JobResults[ProfileFindings]:
    words = Words.read(job.data, launch.data)
    treebanks = read_languages(locate(job.data.treebanks, data=launch.data))
    wals = read_wals(locate(job.data.wals, data=launch.data))
    files = (
        locate(job.data.published, data=launch.data).files(recursive=True)
        if job.data.published
        else []
    )
    published = {
        file.plain_name.rpartition(".")[0]: read_vectors(file, wals.aliases)
        for file in files
        if file.plain_name.endswith((".vec", ".lang"))
    }

    def learn_and_probe(seed: int, parent: Run) -> Probed:
        outputs, folds = held_out_outputs(treebanks, job.areas.word_order, launch, seed)
        vectors, kept = learn_vectors(words, outputs, job.areas), seed == job.training_seeds[0]
        subjects = Subjects(vectors, published, wals, job.probe_seeds)
        probed = Probed(*run_probes(launch.cluster, subjects))
        for area, learnt in vectors.items():
            if kept:
                (launch.folder / f"{area}.vec").write(learnt.to_word2vec().encode())
            name = area if kept else f"{area}-seed-{seed}"
            with launch.tracker.run(name, name, parent=parent) as run:
                if run.finished:
                    continue
                run.log_final({"seed": seed}, probed.metrics(area))
                run.log_file(snapshot_file(0), learnt.to_parquet())
                run.log_file("probes.parquet", probed.own[probed.own["area"] == area].to_parquet())
                for fold in folds if area == "word-order" else ():
                    run.log_folder(fold.folder, fold.folder.name)
        return probed

    def work(parent: Run) -> Outcome[ProfileFindings]:
        # The first seed's runs end last, so that the job's name stands for them.
        probed = {seed: learn_and_probe(seed, parent) for seed in reversed(job.training_seeds)}
        findings = ProfileFindings({seed: probed[seed] for seed in job.training_seeds})
        return Outcome(findings, summary_tables(findings), report_sections(findings))

    versions = {
        "words": fingerprint(words.lists, words.paradigms, words.texts, words.inflections),
        "treebanks": {code: treebank.digest for code, treebank in treebanks.items()},
        "wals": wals.digest(),
        "published": {
            name: fingerprint(own.languages, hashlib.sha256(own.values.tobytes()).hexdigest())
            for name, own in published.items()
        },
    }
    return launch.record(versions, work)
