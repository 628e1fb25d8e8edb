"""The tasks on parallel text."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from language_world import CODES, parallel_text, write_labels, write_texts
from typoscope import TyposcopeError, run
from typoscope.embeddings.job.alignment import answer_table
from typoscope.embeddings.job.trends import trends
from typoscope.embeddings.model import EmbeddingModel
from typoscope.embeddings.parallel.aligned import AlignedText
from typoscope.embeddings.parallel.english import English
from typoscope.embeddings.parallel.marking import change
from typoscope.jobs.files import load_job
from typoscope.text.english.analyser import analyse


def answers(english, texts):
    return answer_table(AlignedText.of(English(analyse(english)), texts), "deu")


@pytest.mark.parametrize(
    ("head_final", "side", "affix", "edge"),
    [(True, "before", "suffix", "ending"), (False, "after", "prefix", "beginning")],
)
def test_a_text_answers_for_its_order_and_its_affixes(head_final, side, affix, edge):
    table = answers(*parallel_text("deu", head_final=head_final))
    expected = {
        "obj(NOUN,VERB)": side,
        "amod(ADJ,NOUN)": side,
        "nsubj(NOUN,VERB)": "before",
        "nsubj~obj": "before",
        "marker(NOUN,plural)": affix,
        "marker(NOUN,object)": "unmarked",
        "change(NOUN,form)": edge,
        "change(NOUN,relation)": "same",
        "word(the)": "untranslated",
    }
    for question, answer in expected.items():
        assert (table.query("question == @question")["answer"] == answer).mean() > 0.85, question


def test_a_text_with_nothing_to_link_says_nothing_of_order():
    english, _ = parallel_text("deu", head_final=True, sentences=20)
    assert set(answers(english, ["…"] * 20)["task"]) == {"marking"}


@given(st.text("abc", min_size=3, max_size=8), st.text("xyz", min_size=1, max_size=3))
def test_an_affix_changes_its_own_edge(stem, affix):
    assert change(stem, stem + affix) == change(stem + affix, stem) == "ending"
    assert change(stem, affix + stem) == "beginning"
    assert change(stem, affix + stem + affix) == "both"
    assert change(stem, affix) == "whole"


def test_a_trend_must_exceed_the_noise():
    curves = [[0.5, 0.53, 0.5], [0.5, 0.7, 0.68], [0.7, 0.5, 0.5], [0.5, 0.7, 0.5]]
    found = trends(pd.DataFrame(curves), pd.Series([100] * 4))
    assert found.tolist() == ["static", "learnt", "forgotten", "rises_and_falls"]
    assert set(trends(pd.DataFrame(curves), pd.Series([5] * 4))) == {"static"}


def test_reordering_cannot_be_done_without_the_embedding(tmp_path):
    write_texts(tmp_path)
    write_labels(tmp_path, 0)
    settings = ["task={kind: reordering, corpora: [sib-200]}", "model.training.iterations=3"]
    settings += [
        "model.training.batch_size=64",
        "probe={area: word-order, tree: [], similarities: []}",
    ]
    results = run(
        "embeddings-reordering", overrides=settings, workspace=tmp_path, data=tmp_path, workers=0
    )
    assert results.metrics["task_accuracy"] > 0.95
    assert results.metrics["task_accuracy_shuffled"] < 0.85
    assert results.metrics["probe/family/fine_tuned"] == 1
    held_out = results.document["probe_one_family"]
    np.testing.assert_array_equal([row["fine_tuned"] for row in held_out.values()], [1] * 4)
    model = EmbeddingModel.load(results.folder / "model")
    assert [model.predict(code, "obj(NOUN,VERB)") for code in CODES[:2]] == ["before", "after"]
    report = (results.folder / "report.html").read().decode()
    assert report.index("100.0% are right") < report.index("Bjerva") < report.index("<h2>")


def test_a_task_on_parallel_text_says_where_its_data_is_named():
    with pytest.raises(TyposcopeError, match=r"task\.corpora"):
        load_job("embeddings-marking", ["data=udhr"])
