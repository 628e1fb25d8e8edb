"""Learn a set of vectors for each area of grammar, write them, and probe them."""

import hashlib

from typoscope.core.settings import fingerprint
from typoscope.core.vectors import snapshot_file
from typoscope.datasets.download import locate
from typoscope.datasets.wals import read_wals
from typoscope.embeddings.profiles.job.probes import Subjects, run_probes
from typoscope.embeddings.profiles.job.report import ProfileFindings
from typoscope.embeddings.profiles.job.schema import ProfileJob
from typoscope.embeddings.profiles.job.vectors import Words, learn_vectors
from typoscope.embeddings.profiles.job.word_order import held_out_outputs, read_languages
from typoscope.formats.vectors.files import read_vectors
from typoscope.jobs.launch import Launch, Outcome, Results
from typoscope.runtime.tracking import Run


def launch_profiles(job: ProfileJob, launch: Launch) -> Results:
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

    def work(run: Run) -> Outcome:
        outputs, folds = held_out_outputs(treebanks, job.areas.word_order, launch)
        vectors = learn_vectors(words, outputs, job.areas)
        for area, each in vectors.items():
            (launch.folder / f"{area}.vec").write(each.to_word2vec().encode())
        findings = ProfileFindings(
            *run_probes(launch.cluster, Subjects(vectors, published, wals, job.seeds))
        )
        for area, each in vectors.items():
            with launch.tracker.run(area, area, parent=run) as child:
                if child.finished:
                    continue
                child.log_final({}, findings.metrics(area))
                child.log_file(snapshot_file(0), each.to_parquet())
                child.log_file(
                    "probes.parquet", findings.own[findings.own["area"] == area].to_parquet()
                )
                for fold in folds if area == "word-order" else ():
                    child.log_folder(fold.folder, fold.folder.name)
        metrics = {f"{a}/{name}": v for a in vectors for name, v in findings.metrics(a).items()}
        summary, *sections = findings.tables()
        return Outcome(findings, metrics, findings.details(), [summary], sections)

    versions = {
        "words": fingerprint(words.lists, words.paradigms, words.texts, words.inflections),
        "treebanks": {code: each.digest for code, each in treebanks.items()},
        "wals": wals.digest(),
        "published": {
            name: fingerprint(own.languages, hashlib.sha256(own.values.tobytes()).hexdigest())
            for name, own in published.items()
        },
    }
    return launch.record(versions, work)
