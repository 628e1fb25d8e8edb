"""Each model's training speed and peak memory, on one core, in a process of its own."""

import resource
import subprocess
import sys
import tempfile
import time

import torch
from torch.nn.utils.rnn import pack_padded_sequence

from measuring import TYPOSCOPE, data_set, measure, print_row
from typoscope.directionality.models import fit_model
from typoscope.directionality.models.expected_count.settings import ExpectedCountSettings
from typoscope.directionality.models.gru import model as gru
from typoscope.directionality.models.gru.settings import GruSettings
from typoscope.directionality.models.hand.settings import HandSettings
from typoscope.directionality.models.induction.settings import InductionSettings
from typoscope.directionality.models.labeller.settings import LabellerSettings
from typoscope.directionality.store.training_data import load_training_set
from typoscope.embeddings.job.data import read_job_data
from typoscope.embeddings.record import TrainingRecord
from typoscope.embeddings.training import train_iteration
from typoscope.formats.storage import Location
from typoscope.formats.treebanks import find_treebanks
from typoscope.galactic.galaxy import Galaxy
from typoscope.galactic.model import read_orderings
from typoscope.galactic.sources import choose_real, read_treebanks
from typoscope.jobs.files import load_job
from typoscope.jobs.launch import Launch
from typoscope.runtime.feature_store import FeatureStore

ONE_EPOCH = {"epochs": 1}
GRU = GruSettings(training={"epochs": 1, "batch_size": 16, "optimizer": "rmsprop"})
MODELS = {
    "expected count": ExpectedCountSettings(),
    "hand, depth 0": HandSettings(network={"depth": 0}, training=ONE_EPOCH),
    "hand, depth 1": HandSettings(training=ONE_EPOCH),
    "hand, depth 1, in float32": HandSettings(training={"epochs": 1, "precision": "float32"}),
    "hand, depth 1, streamed": HandSettings(training=ONE_EPOCH),
    "hand, depth 3": HandSettings(network={"depth": 3}, training=ONE_EPOCH),
    "GRU": GRU,
    "GRU, through torch.nn.GRU": GRU,
    "labeller": LabellerSettings(languages=8840),
    "induction, reducibility": InductionSettings(bias="reducibility"),
    "induction, rules": InductionSettings(bias="rules"),
}
# Items drawn from each language, for a few seconds of work.
TASKS = {"g2p": 64, "asjp": 8, "inflection": 256, "pos": 96, "lm": 16}


def torchs_gru(cell, embeddings, symbols, lengths):
    layer = torch.nn.GRU(cell.input_size, cell.hidden_size, device="meta")
    weights = {f"{name}_l0": value for name, value in cell.named_parameters()}
    inputs = torch.nn.functional.embedding(
        symbols.long().clamp(max=len(embeddings) - 1), embeddings
    )
    packed = pack_padded_sequence(inputs, lengths, batch_first=True, enforce_sorted=False)
    return torch.func.functional_call(layer, weights, (packed,))[1][0]


def directionality(name, store):
    folder, codes = data_set("ud-1.2"), load_job("directionality").training_languages
    treebanks = read_treebanks(choose_real(find_treebanks(folder, split="train"), codes, folder))
    orderings = read_orderings(data_set("gd-orderings"), [(c, k) for c in codes for k in "NV"])
    settings, induced = MODELS[name], "induction" in name
    training = load_training_set(
        FeatureStore(store),
        Galaxy(treebanks, orderings, release_filter=True),
        "subtypes",
        sorted(settings.lengths_read),
        max_in_memory=0 if "streamed" in name else 10**6,
    )
    if "torch.nn" in name:
        gru.final_states = torchs_gru
    corpora = list(treebanks.values())[:4]
    warm = settings.model_copy(update={"languages": 64}) if name == "labeller" else settings
    fit_model(warm, training.only(codes[:2])).predict([min(corpora, key=lambda c: c.words)])
    started = time.perf_counter()
    model = fit_model(settings, training)
    if induced:
        model.predict(corpora)
    count, unit = (
        (sum(c.words for c in corpora), "words") if induced else (len(training), "languages")
    )
    return f"{count / (time.perf_counter() - started):,.0f} {unit}"


def embeddings(task, precision, scratch):
    overrides = [f"model.training.examples={TASKS[task]}", f"model.training.precision={precision}"]
    job = load_job(f"embeddings-{task}", overrides)
    data = read_job_data(job, Launch(job, None, None, None, None))
    record = TrainingRecord(Location.of(scratch) / f"{task}-{precision}")
    train_iteration(record, task, job.model, data.task, data.start, 0)
    return f"{TASKS[task] * len(data.task.languages) / record.history()[1].seconds:,.0f} items"


def main():
    with tempfile.TemporaryDirectory() as scratch:
        links = Location.of(scratch) / "treebanks"
        codes, folder = load_job("directionality").training_languages, data_set("ud-1.2")
        for treebank in choose_real(find_treebanks(folder, split="train"), codes, folder):
            for file in treebank.files:
                (links / file.plain_name).write(file.read())
        options = ["--synthetic", "all", "--orderings", data_set("gd-orderings")]
        measure(
            *TYPOSCOPE, "featurize", "--treebanks", links, "--out", f"{scratch}/store", *options
        )
        cases = [("directionality", name, f"{scratch}/store") for name in MODELS]
        cases += [("embeddings", t, p, scratch) for t in TASKS for p in ("auto", "float32")]
        for case in cases:
            subprocess.run([sys.executable, __file__, *case], check=True)


if __name__ == "__main__":
    if not sys.argv[1:]:
        sys.exit(main())
    torch.set_num_threads(1)
    speed = {"directionality": directionality, "embeddings": embeddings}[sys.argv[1]](*sys.argv[2:])
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    print_row(", ".join(sys.argv[2:-1]), speed, f"{peak:.1f} GB")
