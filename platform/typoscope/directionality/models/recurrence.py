"""A GRU's final states for many short sequences over a small alphabet.

It computes what `torch.nn.GRU` does, several times faster on a CPU: a symbol's share of the gates
is looked up instead of multiplied out, and the backward pass works in place.
"""

from typing import Any

import torch
from torch import Tensor, nn


def final_states(cell: nn.GRUCell, embeddings: Tensor, symbols: Tensor, lengths: Tensor) -> Tensor:
    """The state [sequences, units] after each padded sequence [sequences, places]."""
    lengths, order = lengths.sort(descending=True, stable=True)
    # Longest first, so that the sequences still running at each place are a prefix of the batch.
    running = (lengths[:, None] > torch.arange(int(lengths[0]), device=lengths.device)).sum(0)
    by_place = symbols[order].T.long().contiguous()
    steps = [place[:count] for place, count in zip(by_place, running.tolist(), strict=False)]
    # One matrix takes [state, one-hot symbol] to [reset, update, input part, recurrent part].
    units = cell.hidden_size
    from_symbol = nn.functional.linear(embeddings, cell.weight_ih, cell.bias_ih)
    from_symbol = nn.functional.pad(from_symbol, (0, units)) + _spread(cell.bias_hh, units)
    weights = torch.cat([_spread(cell.weight_hh.T, units), from_symbol]).T.contiguous()
    return _Recurrence.apply(weights, steps).T[order.argsort()]


def _spread(recurrent: Tensor, units: int) -> Tensor:
    gates, candidate = recurrent.split([2 * units, units], dim=-1)
    return torch.cat([gates, torch.zeros_like(candidate), candidate], dim=-1)


class _Recurrence(torch.autograd.Function):
    """Tensors are [units, sequences], which keeps each gate contiguous."""

    @staticmethod
    def forward(context: Any, weights: Tensor, steps: list[Tensor]) -> Tensor:
        units = len(weights) // 4
        state, tape = weights.new_zeros(units, len(steps[0])), []
        for symbols in steps:
            inputs = weights.new_zeros(weights.shape[1], len(symbols))
            previous = inputs[:units].copy_(state[:, : len(symbols)])
            inputs[units:].scatter_(0, symbols[None], 1.0)
            gates = weights @ inputs
            reset, update, candidate, recurrent = gates.chunk(4)
            gates[: 2 * units].sigmoid_()
            # tanh(x) = 2σ(2x) - 1, which torch computes faster.
            candidate.addcmul_(reset, recurrent).mul_(2).sigmoid_().mul_(2).sub_(1)
            torch.lerp(candidate, previous, update, out=state[:, : len(symbols)])
            if context.needs_input_grad[0]:
                tape.append((inputs, gates))
        context.tape, context.to_state = tape, weights[:, :units].T.contiguous()
        return state

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        aten, units = torch.ops.aten, len(gradient)
        gradient = gradient.contiguous().clone()
        total = gradient.new_zeros(4 * units, len(context.tape[0][0]))
        while context.tape:
            # Each gate's values are overwritten with the gradient of its input.
            inputs, gates = context.tape.pop()
            reset, update, candidate, recurrent = gates.chunk(4)
            of_state = gradient[:, : inputs.shape[1]]
            kept = of_state * update
            of_update = (inputs[:units] - candidate).mul_(of_state)
            aten.sigmoid_backward.grad_input(of_update, update, grad_input=update)
            aten.tanh_backward.grad_input(of_state - kept, candidate, grad_input=candidate)
            of_reset = candidate * recurrent
            torch.mul(candidate, reset, out=recurrent)
            aten.sigmoid_backward.grad_input(of_reset, reset, grad_input=reset)
            total.addmm_(gates, inputs.T)
            of_state.copy_(kept.addmm_(context.to_state, gates))
        return total, None
