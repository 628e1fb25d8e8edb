"""Make `written-by-0.1.0.tar.xz`. Run it in a checkout of version 0.1.0, with PYTHONPATH=platform.

The archive holds what that version stored, from the artificial languages, and what it then
predicted; and its bundled jobs, options and functions.
"""

# isort: skip_file

import inspect
import json
import os
import shutil
import tarfile
import zlib
from itertools import permutations
from pathlib import Path

import typoscope.runtime  # first, since it switches MLflow's telemetry off
import mlflow.pyfunc
import numpy as np
import pandas as pd
import typer

from typoscope.cli import app
from typoscope.data.artificial import LANGUAGES, write_artificial_treebanks
from typoscope.data.corpus import Corpus
from typoscope.data.storage import Location
from typoscope.data.vectors import LanguageVectors
from typoscope.embeddings.examples import Example, Examples
from typoscope.embeddings.model import EmbeddingModel
from typoscope.embeddings.settings import EmbeddingSettings
from typoscope.runtime.cluster import Cluster
from typoscope.runtime.pyfunc import as_mlflow_model

ROOT, CHECKOUT = Path("/tmp/written-by-0.1.0"), Path.cwd()
JOBS = {
    "kinds": """
data: {treebanks: treebanks, synthetic: 2}
folds: [[artificial01], [artificial02]]
test: [artificial03]
systems:
  constant: {model: {kind: constant}}
  expected_count: {model: {kind: expected_count}}
  hand:
    model:
      kind: hand
      features: {classes: [prevalence], thresholds: no, truncated: no}
      network: {hidden: 2}
      training: {epochs: 2, precision: float32}
  gru:
    model:
      kind: gru
      embedding: 2
      recurrent: 2
      sentences: 4
      network: {hidden: 2}
      training: {epochs: 2, precision: float32}
  product: {model: {kind: product}, combines: [hand, gru]}
""",
    "labeller": """
data: {treebanks: treebanks, synthetic: none}
train: [artificial01, artificial02]
systems:
  labeller:
    model:
      kind: labeller
      variants: {words: 200}
      languages: 8
      batch_size: 4
      tag_units: 4
      tag_layers: 1
      word_units: 4
      word_layers: 1
      precision: float32
""",
    "induction": """
data: {treebanks: treebanks, synthetic: none}
relations: tag_pairs
train: [artificial01, artificial02]
systems: {induction: {model: {kind: induction, bias: rules, iterations: 2}}}
""",
    "tagger": """
task: pos
data: artificial
start: random
dimensions: 4
model:
  network: {kind: tagger, embedding: 4, hidden: 4, layers: 1}
  training: {iterations: 1, examples: 60, batch_size: 32, learning_rate: 0.05, precision: float32}
probe: {area: word-order, seeds: 1}
""",
}
# These networks' tasks have no artificial data, so the models are left untrained.
NETWORKS = {"inflection": "seq2seq", "lm": "language_model"}
WORDS = {"language": ["artificial01"], "text": ["kata mi"], "features": ["V"]}


def tagged_rows():
    """Later labellers drop repeats, add final marks and sort by hash. Here that changes nothing."""
    bodies = [" ".join(tags) for tags in permutations(["DET", "NOUN", "VERB", "ADP"])][:16]
    bodies.sort(key=lambda body: zlib.crc32(Corpus.from_tags([body]).tags.tobytes()))
    places = np.random.default_rng(0).permutation(len(bodies)).argsort()
    return {"corpus": ["x"] * len(bodies), "tags": [f"{bodies[place]} PUNCT" for place in places]}


def write_untrained(task, kind):
    network = {"kind": kind, "embedding": 4, "hidden": 4}
    settings = EmbeddingSettings(network=network, training={"precision": "float32"})
    examples = Examples.of([[Example("kata mi", "kata mi", ["V"])] * 5])
    start = LanguageVectors(("artificial01",), np.ones((1, 4), np.float32))
    saved = Location.of(ROOT / "saved")
    EmbeddingModel.untrained(task, settings, examples, start, 0).save(saved)
    with as_mlflow_model(saved, "embeddings") as folder:
        shutil.copytree(folder, f"models/{kind}")
    saved.delete_folder()


def options(group, prefix=""):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from options(command, f"{name} ")
        else:
            flags = [flag for p in command.params for flag in (*p.opts, *p.secondary_opts)]
            yield prefix + name, [flag for flag in flags if flag.startswith("-")]


def main():
    ROOT.mkdir()
    os.chdir(ROOT)
    write_artificial_treebanks("treebanks", names=LANGUAGES[:3], sentences=40)
    with Cluster(workers=1) as cluster:
        cluster.start()
        typoscope.featurize(treebanks="treebanks", out="store", synthetic=2)
        for name, job in JOBS.items():
            Path(f"{name}.yaml").write_text(job)
            typoscope.run(f"{name}.yaml")
    for task, kind in NETWORKS.items():
        write_untrained(task, kind)
    write_facts()
    shutil.rmtree("workspace/artificial")  # Any job writes these again.
    for report in Path("workspace").rglob("report.html"):  # Their plots would double the archive.
        if "results/induction" not in str(report):
            report.unlink()
    for folder in ("jobs", "search_spaces"):
        shutil.copytree(CHECKOUT / folder, folder)
    pack()


def write_facts():
    mlflow.set_tracking_uri(f"sqlite:///{ROOT}/workspace/mlflow.db")
    addresses = [f"models:/{model.name}/1" for model in mlflow.search_registered_models()]
    models = {}
    for address in [*addresses, *(f"models/{kind}" for kind in NETWORKS.values())]:
        rows = WORDS if "tagger" in address or address.startswith("models/") else tagged_rows()
        output = mlflow.pyfunc.load_model(address).predict(pd.DataFrame(rows))
        models[address] = {"input": rows, "output": output.to_dict("list")}
    functions = {name: getattr(typoscope, name) for name in typoscope.__all__ if name.islower()}
    facts = {
        "models": models,
        "vectors": typoscope.export("tagger").values.tolist(),
        "options": dict(options(typer.main.get_command(app))),
        "functions": {name: list(inspect.signature(f).parameters) for name, f in functions.items()},
    }
    Path("facts.json").write_text(json.dumps(facts))


def pack():
    def anonymous(member):
        member.uid, member.gid, member.uname, member.gname = 0, 0, "", ""
        return member

    with tarfile.open(Path(__file__).with_name(f"{ROOT.name}.tar.xz"), "w:xz", preset=9) as archive:
        archive.add(ROOT, ".", filter=anonymous)


if __name__ == "__main__":
    main()
