"""Training, one iteration at a time, each resumed from the checkpoint of the one before.

An iteration's draws depend only on the seed and its number, so an interrupted run ends with the
same weights as an undisturbed one.
"""

import time

import numpy as np
import safetensors.torch
import torch

from typoscope.core.neural import autocast, best_device, rate_factor, seeded
from typoscope.core.vectors import LanguageVectors
from typoscope.embeddings.examples import Examples, TaskData
from typoscope.embeddings.model import EmbeddingModel
from typoscope.embeddings.record import Iteration, TrainingRecord, best_iteration
from typoscope.embeddings.settings import EmbeddingSettings
from typoscope.embeddings.tasks import Task

_MAX_GRADIENT = 5.0
_VALIDATION_ITEMS = 5000  # about this many in all, and the same number from each language


def train_iteration(
    record: TrainingRecord,
    task: Task | str,
    settings: EmbeddingSettings,
    data: TaskData,
    start: LanguageVectors,
    seed: int,
) -> None:
    """Add the next iteration to a record; to an empty one, iteration 0 as well."""
    model = EmbeddingModel.untrained(task, settings, data.train, start, seed)
    optimizer = _optimizer(model)
    per_language = -(-_VALIDATION_ITEMS // len(data.languages))
    validation = np.unique(data.validation.draw(per_language, np.random.default_rng(seed)))
    history = record.history()
    if history:
        _restore(model, optimizer, record.checkpoint(len(history) - 1).read())
    for number in range(len(history), max(len(history), 1) + 1):
        started = time.perf_counter()
        train_loss = _train(model, optimizer, data.train, number, seed) if number else None
        seconds = time.perf_counter() - started
        history.append(Iteration(train_loss, model.loss(data.validation, validation), seconds))
        if best_iteration(history) == number:
            model.save(record.model_folder)
        record.add(history, model.vectors(), _checkpoint(model, optimizer))


def _optimizer(model: EmbeddingModel) -> torch.optim.Optimizer:
    weights, decay = model.network.parameters(), model.settings.training.weight_decay
    return torch.optim.Adam(weights, betas=(0.9, 0.98), weight_decay=decay, fused=True)


def _train(
    model: EmbeddingModel, optimizer: torch.optim.Optimizer, train: Examples, number: int, seed: int
) -> float:
    settings, network, total = model.settings.training, model.network.train(), 0.0
    with seeded(int(np.random.SeedSequence([seed, number]).generate_state(1)[0])) as generator:
        rows = train.draw(settings.examples, generator)
        batches = train.batches(rows, settings.batch_size, generator)
        for done, batch in enumerate(batches):
            progress = (number - 1 + (done + 0.5) / len(batches)) / settings.iterations
            optimizer.param_groups[0]["lr"] = settings.learning_rate * rate_factor(progress)
            with autocast(best_device(), settings.precision):
                loss = network.losses(train.take(batch)).sum()
            optimizer.zero_grad()
            # Dividing by the full size keeps an item's weight the same in a small batch.
            (loss / settings.batch_size).backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), _MAX_GRADIENT)
            optimizer.step()
            total += loss.item()
    return total / int(train.lengths[rows, 1].sum())


def _checkpoint(model: EmbeddingModel, optimizer: torch.optim.Optimizer) -> bytes:
    moments = {
        f"adam/{index}/{name}": value.cpu()
        for index, state in optimizer.state_dict()["state"].items()
        for name, value in state.items()
    }
    return safetensors.torch.save(model.weights() | moments)


def _restore(model: EmbeddingModel, optimizer: torch.optim.Optimizer, checkpoint: bytes) -> None:
    tensors, state = safetensors.torch.load(checkpoint), optimizer.state_dict()
    for key in [key for key in tensors if key.startswith("adam/")]:
        _, index, name = key.split("/")
        state["state"].setdefault(int(index), {})[name] = tensors.pop(key).clone()
    model.network.load_state_dict(tensors)
    optimizer.load_state_dict(state)
