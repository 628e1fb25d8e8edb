"""The network's forward pass in NumPy. Importing torch would take longer than the analysis."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

from typoscope.core.corpus import NO_HEAD
from typoscope.core.softmax import softmax
from typoscope.text.english.batches import Batch, batches, distance_bands
from typoscope.text.english.eisner import best_trees
from typoscope.text.english.model import EnglishModel

Floats = NDArray[np.float32]
_BATCH_WORDS = 4096  # More would no longer fit in the cache.
_MOST_THREADS = 4  # More would only wait for the interpreter.


class Parses(NamedTuple):
    """Arrays are [words]."""

    classes: NDArray[np.int64]
    heads: NDArray[np.int32]  # as in a Treebank
    relations: NDArray[np.uint16]
    confidence: Floats


def parse(
    model: EnglishModel, forms: list[str], types: NDArray[np.int64], starts: NDArray[np.int64]
) -> Parses:
    """Of sentences whose words, `types`, are indices into `forms`."""
    network = Inference(model.weights)
    vectors = network.embed(model.vocabulary.encode(forms))
    found = Parses(*(np.empty(len(types), kind) for kind in ("i8", "i4", "u2", "f4")))
    is_root = np.array(model.relations) == "root"

    def parse_batch(batch: Batch) -> None:
        states = network.encode(vectors[types[batch.words]], batch)
        arcs = network.head_scores(states, batch)
        heads = best_trees(arcs, batch.lengths)
        roots = heads == np.arange(heads.shape[1])
        labels = network.relation_scores(states, heads)
        labels[roots[..., None] != is_root] = -np.inf
        relations = labels.argmax(2)
        results = (
            network.linear("classes", states).argmax(2),
            np.where(roots, NO_HEAD, heads + batch.words[0][:, None]),
            relations,
            _probability(arcs / model.temperature, heads)
            * _probability(labels / model.temperature, relations),
        )
        real = batch.real.T
        for column, result in zip(map(np.asarray, found), results, strict=True):
            column[batch.words.T[real]] = result[real]

    # The matrices are too small for BLAS to share out, so its threads take a batch each instead.
    blas = ThreadpoolController().select(user_api="blas")
    threads = min([_MOST_THREADS, *(library["num_threads"] for library in blas.info())])
    with blas.limit(limits=1), ThreadPoolExecutor(threads) as pool:
        list(pool.map(parse_batch, batches(starts, np.arange(len(starts) - 1), _BATCH_WORDS)))
    return found


def _probability(logits: Floats, chosen: NDArray[np.int64]) -> Floats:
    return np.take_along_axis(softmax(logits), chosen[..., None], 2)[..., 0]


@dataclass(frozen=True, eq=False)
class _Lstm:
    """One direction of one layer, with its gates laid out so that one tanh serves all four."""

    inputs: Floats  # [gates, inputs, hidden]
    recurrent: Floats  # [gates, hidden, hidden]
    bias: Floats  # [gates, 1, hidden]

    @classmethod
    def of(cls, weights: Mapping[str, Floats], name: str) -> "_Lstm":
        def gates(matrix: Floats) -> Floats:
            # From torch's order to input, forget, output, cell. sigmoid(x) = (1 + tanh(x / 2)) / 2.
            parts = matrix.reshape(4, len(matrix) // 4, -1)[[0, 1, 3, 2]]
            parts[:3] /= 2
            return np.ascontiguousarray(parts.mT)

        bias = weights[f"{name}.bias_ih_l0"] + weights[f"{name}.bias_hh_l0"]
        matrices = weights[f"{name}.weight_ih_l0"], weights[f"{name}.weight_hh_l0"], bias
        return cls(*map(gates, matrices))

    def run(self, inputs: Floats) -> Floats:
        """[steps, sentences, hidden] from [steps, sentences, inputs]."""
        outputs = np.empty((*inputs.shape[:2], self.bias.shape[2]), np.float32)
        hidden, cell = np.zeros_like(outputs[0]), np.zeros_like(outputs[0])
        for step, output in zip(inputs, outputs, strict=True):
            gates = step @ self.inputs
            gates += hidden @ self.recurrent
            gates += self.bias
            np.tanh(gates, out=gates)
            sigmoids = gates[:3]
            sigmoids *= 0.5
            sigmoids += 0.5
            cell *= gates[1]
            cell += gates[0] * gates[3]
            hidden = np.multiply(gates[2], np.tanh(cell), out=output)
        return outputs


class Inference:
    """Computes what `network.Network` does, from its weights."""

    def __init__(self, weights: Mapping[str, Floats]) -> None:
        self._weights = weights
        depth = len({name.split(".")[1] for name in weights if name.startswith("forwards.")})
        self._layers = [
            (_Lstm.of(weights, f"forwards.{layer}"), _Lstm.of(weights, f"backwards.{layer}"))
            for layer in range(depth)
        ]

    def embed(self, attributes: NDArray[np.int64]) -> Floats:
        """[words, embedding] from [words, ATTRIBUTES]."""
        first, *others = attributes.T
        table = self._weights["embedding.weight"]
        return sum((table[column] for column in others), table[first])

    def encode(self, states: Floats, batch: Batch) -> Floats:
        """[sentences, steps, 2 * hidden] from embeddings [steps, sentences, embedding]."""

        def reverse(rows: Floats) -> Floats:
            return rows.reshape(len(batch.mirror), -1)[batch.mirror].reshape(rows.shape)

        for layer, (ahead, behind) in enumerate(self._layers):
            outputs = np.concatenate([ahead.run(states), reverse(behind.run(reverse(states)))], 2)
            states = states + outputs if layer else outputs
        return np.ascontiguousarray(states.swapaxes(0, 1))

    def head_scores(self, states: Floats, batch: Batch) -> Floats:
        """[sentences, dependent, head]"""
        steps = states.shape[1]
        heads = np.maximum(self.linear("arc_head", states), 0)
        scores = self.linear("arc_dependent", states) @ heads.mT
        distances = self.linear("arc_distance", states)
        scores += distances[:, np.arange(steps)[:, None], distance_bands(steps)]
        return np.where(batch.real.T[:, None], scores, -np.inf)

    def relation_scores(self, states: Floats, heads: NDArray[np.int64]) -> Floats:
        """[sentences, steps, relations], to the heads [sentences, steps]."""
        sentences, steps = heads.shape
        bands = distance_bands(steps)[np.arange(steps), heads]
        pairs = self.linear("relation_dependent", states)
        pairs += self.linear("relation_head", states)[np.arange(sentences)[:, None], heads]
        pairs += self._weights["relation_distance.weight"][bands]
        return self.linear("relations", np.maximum(pairs, 0))

    def linear(self, name: str, inputs: Floats) -> Floats:
        weight = self._weights[f"{name}.weight"]
        outputs = inputs.reshape(-1, weight.shape[1]) @ weight.T
        outputs += self._weights[f"{name}.bias"]
        return outputs.reshape(*inputs.shape[:-1], len(weight))
