import random
from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from typoscope.core.vectors import LanguageVectors
from typoscope.embeddings import training
from typoscope.embeddings.examples import Example, Examples, TaskData, split_by_source
from typoscope.embeddings.model import EmbeddingModel
from typoscope.embeddings.record import Iteration, TrainingRecord
from typoscope.embeddings.settings import EmbeddingSettings, TrainingSettings
from typoscope.embeddings.tasks import load_task
from typoscope.embeddings.training import train_iteration
from typoscope.formats.storage import Location

START = LanguageVectors(("one", "two"), np.array([[1, 0], [0, 1]], np.float32))


def inflect(generator, language):
    lemma, tag = (
        "".join(generator.choices("abcd", k=generator.randint(2, 4))),
        generator.choice("xy"),
    )
    return Example(lemma, lemma + tag if language else tag + lemma, [tag.upper()])


def tag(generator, language):
    words = ["".join(generator.choices("ab", k=generator.choice([1, 6, 20]))) for _ in range(3)]
    return Example(words, ["NOUN" if word[-language] == "a" else "VERB" for word in words])


def text(generator, language):
    line = (("abc", "acb")[language] * 9)[generator.randrange(3) :][:20]
    return Example(line, line)


# In each, the languages treat the same input differently.
CASES = {
    "seq2seq": (
        "inflection",
        inflect,
        {"kind": "seq2seq", "hidden": 48, "embedding": 16, "dropout": 0},
    ),
    "pointer": (
        "inflection",
        inflect,
        {"kind": "seq2seq", "hidden": 48, "embedding": 16, "pointer": True},
    ),
    "tagger": ("pos", tag, {"kind": "tagger", "hidden": 16, "embedding": 8}),
    "affixes": ("pos", tag, {"kind": "tagger", "hidden": 16, "embedding": 8, "affixes": 99}),
    "language model": ("lm", text, {"kind": "language_model", "hidden": 16, "embedding": 8}),
}


def prepare(name, **changes):
    task, make, network = CASES[name]
    generator = random.Random(0)
    train, validation, test = (
        Examples.of([[make(generator, language) for _ in range(size)] for language in (0, 1)])
        for size in (400, 20, 50)
    )
    schedule = {
        "iterations": 3,
        "examples": 2000,
        "batch_size": 32,
        "learning_rate": 0.01,
    } | changes
    return (
        task,
        EmbeddingSettings(network=network, training=schedule),
        TaskData(START.languages, train, validation),
    ), test


def train(folder, task, settings, data):
    record = TrainingRecord(Location.of(folder))
    while not record.is_finished(settings.training):
        train_iteration(record, task, settings, data, START, 0)
    return record


@pytest.mark.parametrize("name", CASES)
def test_each_network_learns_its_task_and_needs_the_right_embedding(tmp_path, name):
    arguments, test = prepare(name)
    record = train(tmp_path, *arguments)
    model = EmbeddingModel.load(record.model_folder)
    assert model.accuracies(test).min() > 0.9
    assert model.accuracies(test, shuffle=0).mean() < 0.8
    np.testing.assert_array_equal(record.snapshot(0).values, START.values)
    assert (record.snapshot(3).values != START.values).all()


def test_the_pointer_adds_generating_and_copying():
    (task, settings, data), _ = prepare("pointer", precision="float32")
    network = EmbeddingModel.untrained(task, settings, data.train, START, 0).network.eval()
    batch = data.train.take(np.array([0]))
    encoded, (example,) = network._encode(batch), batch.examples
    previous = network.tensor(network.alphabets["target"].encode([example.target], ends=True))
    scores = network._decode(encoded, previous[:, :-1], (None, None))[0][0].softmax(-1)
    owners = torch.cat([torch.arange(network.output.out_features), encoded.copies[0]])
    steps = [scores[place][owners == symbol].sum() for place, symbol in enumerate(previous[0, 1:])]
    assert network.losses(batch).item() == pytest.approx(
        -torch.stack(steps).log().sum().item(), 1e-5
    )


def test_training_that_is_killed_midway_ends_with_the_same_weights(tmp_path, monkeypatch):
    arguments, _ = prepare("tagger", examples=100)
    whole = train(tmp_path / "whole", *arguments)
    write = Location.write

    def killed_before_the_history(location, content):
        if (
            location.name == "history.json"
            and (tmp_path / "broken/checkpoint-2.safetensors").exists()
        ):
            raise KeyboardInterrupt
        write(location, content)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):  # noqa: PT012
        patch.setattr(Location, "write", killed_before_the_history)
        train(tmp_path / "broken", *arguments)
    assert train(tmp_path / "broken", *arguments).checkpoint(3).read() == whole.checkpoint(3).read()


def test_resuming_from_checkpoints_equals_training_in_one_go(tmp_path):
    (task, settings, data), _ = prepare("pointer", examples=100)
    model = EmbeddingModel.untrained(task, settings, data.train, START, 0)
    optimizer = training._optimizer(model)
    for number in (1, 2, 3):
        training._train(model, optimizer, data.train, number, 0)
    np.testing.assert_array_equal(
        train(tmp_path, task, settings, data).snapshot(3).values, model.vectors().values
    )


def test_validation_items_do_not_change_the_weights(tmp_path):
    (task, settings, data), test = prepare("tagger", examples=50)
    both = [
        train(tmp_path / str(n), task, settings, each)
        for n, each in enumerate([data, replace(data, validation=test)])
    ]
    assert both[0].checkpoint(3).read() == both[1].checkpoint(3).read()


def test_patience_ends_a_run_that_has_stopped_improving(tmp_path):
    record, settings = TrainingRecord(Location.of(tmp_path)), TrainingSettings(patience=2)
    history = [Iteration(None, loss, 0) for loss in (3, 1, 2, 1.5)]
    record.add(history[:3], START, b"")
    assert not record.is_finished(settings)
    record.add(history, START, b"")
    assert record.is_finished(settings)


@given(st.lists(st.text("ab", min_size=1, max_size=5), min_size=1, max_size=60))
def test_no_source_is_in_two_splits(words):
    parts = split_by_source(
        [Example(word, str(n)) for n, word in enumerate(words)], "s", most_held_out=3
    )
    sources = [{example.source for example in part} for part in parts]
    assert sum(map(len, parts)) == len(words)
    assert sum(map(len, sources)) == len(set(words))


def test_an_iteration_gives_each_language_the_same_weight():
    examples = Examples.of(
        [[Example("a" * (1 + n % 4), "b") for n in range(size)] for size in (3, 500)]
    )
    generator = np.random.default_rng(0)
    batches = [
        examples.take(rows)
        for rows in examples.batches(examples.draw(60, generator), 16, generator)
    ]
    assert np.bincount(np.concatenate([batch.languages for batch in batches])).tolist() == [60, 60]
    assert all(len({len(each.source) for each in batch.examples}) == 1 for batch in batches)


def test_pronunciations_are_scored_by_whole_phones(tmp_path):
    (tmp_path / "eng_latn_broad.tsv").write_text("".join(f"Tea{n}\ttʰ iː ə\n" for n in range(3)))
    task = load_task("g2p")
    (example,) = task.read(Location.of(tmp_path), 0)["eng"].test
    assert (example.source[:3], task.show(example.target)) == ("tea", "tʰ iː ə")
    assert task.score(example.target, example.target) == (3, 3)
    assert task.score(example.target, [example.target[0], *example.target[2:]]) == (2, 3)


def test_the_tagger_trains_on_at_most_1500_sentences_that_are_never_tested(data_set):
    splits = load_task("pos").read(data_set("ud-2"), 0)
    assert {"nob", "nno", "kaz"} <= splits.keys()
    assert "tgl" not in splits
    for train, validation, test in splits.values():
        assert len(train) <= 1500
        assert not {tuple(e.source) for e in train} & {
            tuple(e.source) for e in [*validation, *test]
        }
