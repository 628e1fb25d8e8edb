import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import pmean
from torch import nn

from typoscope.directionality.models.gru.model import power_means
from typoscope.directionality.models.recurrence import final_states


@given(st.lists(st.integers(1, 9), min_size=1, max_size=7), st.integers(0, 99))
def test_states_and_gradients_equal_torchs_own_gru(lengths, seed):
    torch.manual_seed(seed)
    cell, embeddings = nn.GRUCell(5, 3).double(), torch.randn(4, 5).double().requires_grad_()
    symbols, direction = torch.randint(4, (len(lengths), 9)), torch.randn(len(lengths), 3)
    expected = []
    for sequence, length in zip(symbols, lengths, strict=True):
        state = None
        for symbol in sequence[:length]:
            state = cell(embeddings[symbol], state)
        expected.append(state)
    both = final_states(cell, embeddings, symbols, torch.tensor(lengths)), torch.stack(expected)
    torch.testing.assert_close(*both)
    parameters = [embeddings, *cell.parameters()]
    torch.testing.assert_close(
        *(torch.autograd.grad((s * direction).sum(), parameters) for s in both)
    )


def test_pooling_is_the_power_mean():
    values, powers = np.random.default_rng(0).uniform(0.01, 1, (2, 7, 3)), (-4, -1, 0, 1, 2)
    expected = np.hstack([pmean(values, power, axis=1) for power in powers])
    assert power_means(torch.tensor(values), powers).numpy() == pytest.approx(expected)
