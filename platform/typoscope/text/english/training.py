"""Train the English analyser on a treebank."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn.functional import cross_entropy

from typoscope.core.corpus import NO_HEAD, starts_of
from typoscope.core.neural import autocast, rate_factor, seeded
from typoscope.text.analysis import Analysis, Feature
from typoscope.text.english.batches import Batch, batches
from typoscope.text.english.lemmatiser import Lemmatiser
from typoscope.text.english.model import EnglishModel
from typoscope.text.english.network import Network
from typoscope.text.english.settings import EnglishSettings
from typoscope.text.english.vocabulary import UNKNOWN, Vocabulary, numbered, with_plain_marks

_IGNORED = -100  # by torch's cross-entropy
_LEXICAL_WEIGHT = 0.2  # of the loss on tags out of context


@dataclass(frozen=True, eq=False)
class _Examples:
    """Each sentence as written, and then each again bare: in lower case, without punctuation."""

    starts: NDArray[np.int64]  # [2 * sentences + 1]
    attributes: NDArray[np.int64]  # [words, ATTRIBUTES]
    targets: NDArray[np.int64]  # [words, tag | class | head's place in the sentence | relation]


def train(
    treebank: Analysis, settings: EnglishSettings, seed: int
) -> tuple[EnglishModel, list[float]]:
    """The model, and the mean loss of a word in each epoch."""
    trees, vocabulary = treebank.trees, Vocabulary.of(treebank.forms)
    classes, kinds = np.unique(word_classes(treebank), axis=0, return_inverse=True)
    examples = _examples(treebank, vocabulary, kinds)
    with seeded(seed) as random:
        sizes = len(vocabulary.entries), len(classes), len(trees.relation_names)
        network = Network(settings, *sizes)
        losses = list(_fit(network, examples, settings, random))
    # Rounded as they will be stored, so that what is measured is what is saved.
    weights = {name: w.half().float().numpy() for name, w in network.state_dict().items()}
    forms = (with_plain_marks(form).lower() for form in treebank.forms)
    lemmatiser = Lemmatiser.learn(zip(kinds.tolist(), forms, treebank.lemmas, strict=True))
    training = {"settings": settings.model_dump(), "seed": seed, "treebank": trees.digest}
    model = EnglishModel(vocabulary, classes, trees.relation_names, weights, lemmatiser, training)
    return model, losses


def word_classes(treebank: Analysis) -> NDArray[np.uint8]:
    """[words, tag | features] An English verb seldom shows its number, so that is left out."""
    verbs = treebank.trees.tagged("VERB", "AUX")
    features = np.where(verbs, treebank.features & ~np.uint8(Feature.PLURAL), treebank.features)
    return np.stack([treebank.trees.tags, features], axis=1)


def _examples(treebank: Analysis, vocabulary: Vocabulary, kinds: NDArray[np.int64]) -> _Examples:
    trees, (forms, types) = treebank.trees, numbered(treebank.forms)
    words, sentences = np.arange(trees.words), trees.sentence_of_word()
    heads = np.where(trees.heads == NO_HEAD, words, trees.heads)
    bare = ~trees.tagged("PUNCT") | np.isin(words, heads)
    lengths, attributes, targets = [], [], []
    for kept, spelling in ((np.ones_like(bare), forms), (bare, map(str.lower, forms))):
        lengths.append(np.bincount(sentences[kept]))
        places = np.cumsum(kept) - 1 - starts_of(lengths[-1])[sentences]
        attributes.append(vocabulary.encode(spelling)[types[kept]])
        targets.append(np.stack([trees.tags, kinds, places[heads], trees.relations], 1)[kept])
    starts = starts_of(np.concatenate(lengths))
    return _Examples(starts, np.concatenate(attributes), np.concatenate(targets))


def _fit(
    network: Network, examples: _Examples, settings: EnglishSettings, random: np.random.Generator
) -> Iterator[float]:
    optimizers = _optimizers(network, settings)
    count = (len(examples.starts) - 1) // 2
    seen = np.bincount(examples.attributes[: examples.starts[count], 0])
    forgetting = settings.word_dropout / (settings.word_dropout + seen.clip(1))
    for epoch in range(settings.epochs):
        order = random.permutation(count) + count * (random.random(count) < settings.bare_share)
        all_batches = list(batches(examples.starts, order, settings.batch_words))
        total = words = 0.0
        for step, number in enumerate(random.permutation(len(all_batches))):
            batch = all_batches[number]
            attributes = examples.attributes[batch.words]
            forgotten = random.random(batch.words.shape) < forgetting[attributes[..., 0]]
            attributes[forgotten, 0] = UNKNOWN
            loss = _loss(network, attributes, examples.targets[batch.words.T], batch)
            network.zero_grad()
            (loss / settings.batch_words).backward()
            progress = (epoch + (step + 0.5) / len(all_batches)) / settings.epochs
            for optimizer in optimizers:
                optimizer.param_groups[0]["lr"] = settings.learning_rate * rate_factor(progress)
                optimizer.step()
            total, words = total + loss.item(), words + batch.lengths.sum()
        yield float(total / words)


def _optimizers(network: Network, settings: EnglishSettings) -> list[torch.optim.Optimizer]:
    """Muon for the LSTM's matrices, and AdamW for the rest."""
    matrices: list[torch.Tensor] = []
    others: list[torch.Tensor] = []
    for name, parameter in network.named_parameters():
        (matrices if name.endswith(("weight_ih_l0", "weight_hh_l0")) else others).append(parameter)
    decay = settings.weight_decay
    return [
        torch.optim.Muon(matrices, weight_decay=decay, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(others, betas=(0.9, 0.98), weight_decay=decay, fused=True),
    ]


def _loss(
    network: Network, attributes: NDArray[np.int64], targets: NDArray[np.int64], batch: Batch
) -> torch.Tensor:
    """Summed over the words."""
    with autocast(torch.device("cpu"), "auto"):
        scores = network(torch.from_numpy(attributes), batch, torch.from_numpy(targets[..., 2]))
    answers = torch.from_numpy(np.where(batch.real.T[..., None], targets, _IGNORED)).flatten(0, 1)
    lexical, *others = (
        cross_entropy(logits.flatten(0, 1).float(), answer, reduction="sum")
        for logits, answer in zip(scores, answers.T, strict=True)
    )
    return sum(others, _LEXICAL_WEIGHT * lexical)
