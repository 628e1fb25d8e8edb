"""The job `transfer`, on a few real treebanks and results that are made up."""

import json

import pytest
import yaml

import typoscope
from typoscope import TyposcopeError
from typoscope.jobs.files import load_job
from typoscope.transfer.ranking.model import open_transfer_model

TREEBANKS = {
    "mr": "Marathi-UFAL", "si": "Sinhala-STB", "tt": "Tatar-NMCTT", "sah": "Yakut-YKTDT",
    "ceb": "Cebuano-GJA", "tl": "Tagalog-Ugnayan",
}  # fmt: skip
LICENSED = ["mr_ufal", "si_stb", "tt_nmctt", "sah_yktdt", "ceb_gja"]


@pytest.fixture
def job(ud2, data_set, tmp_path):
    """Galician has no treebank, and every target's best source is Tatar."""
    data_set("grambank")
    (tmp_path / "ud").mkdir()
    for name in TREEBANKS.values():
        (tmp_path / "ud" / f"UD_{name}").symlink_to(ud2 / f"UD_{name}")
    codes = [*TREEBANKS, "gl"]
    rows = [f"{t},{s},{50 + n + 20 * (s == 'tt')}" for t in codes for n, s in enumerate(codes)]
    (tmp_path / "mine.csv").write_text("\n".join(["target,source,accuracy", *rows]))
    settings = {"transfer": str(tmp_path), "treebanks": str(tmp_path / "ud"), "licensed": LICENSED}
    tables = {"mine": {"task": "tagging", "held_out": "family", "locality": [0]}}
    (tmp_path / "job.yaml").write_text(yaml.safe_dump(settings | {"tables": tables}))
    return tmp_path / "job.yaml"


def test_a_job_writes_a_model_that_rank_can_use(job, tmp_path):
    results = typoscope.run(job, workspace=tmp_path / "workspace")
    choices = results.findings.choices
    ranked = choices[(choices["system"] == "rank") & (choices["target"] != "tat")]
    assert set(ranked["chosen"]) == {"tat"}
    assert results.to_frame().set_index("target")["targets"][["tags", "code"]].tolist() == [6, 7]
    stored = json.loads((results.folder / "results.json").read())
    assert stored["metrics"]["mine/plain_text/ndcg"] > 0.6

    model = results.folder / "model"
    assert typoscope.rank("gl", task="tagging", model=model)[0].corpus == "Tatar"
    with pytest.raises(TyposcopeError, match="not fitted for parsing"):
        typoscope.rank("gl", model=model)
    summaries = open_transfer_model(model, None).library.summaries
    assert {s.name for s in summaries if s.tags is not None or s.spelling} == set(LICENSED)
    assert b"| mine | plain text |" in (model / "MODEL_CARD.md").read()


def test_too_few_targets_are_refused_before_any_work(job, tmp_path):
    (tmp_path / "mine.csv").write_text("target,source,accuracy\nmr,si,50\n")
    with pytest.raises(TyposcopeError, match="at least 5 targets"):
        typoscope.run(job, workspace=tmp_path / "workspace")
    assert not (tmp_path / "workspace").exists()


def test_a_task_has_one_table():
    with pytest.raises(TyposcopeError, match="each task to one table"):
        load_job("transfer", ["tables.langrank-pos.task=tagging"])


def test_the_shipped_job_learns_from_what_the_text_model_may():
    assert load_job("transfer").licensed == load_job("text-release").licensed
