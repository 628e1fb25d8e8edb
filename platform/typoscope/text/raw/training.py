"""Train the network with torch."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from typoscope.core.neural import autocast, best_device, rate_factor, seeded
from typoscope.directionality.models.labeller.settings import LabellerSettings
from typoscope.directionality.models.labeller.training import TorchNetwork
from typoscope.formats.model_files import Arrays
from typoscope.text.raw.batches import Batches
from typoscope.text.raw.network import Scores, layer_sizes, score
from typoscope.text.raw.settings import RawSettings

_LABEL_WEIGHTS = (1.0, 0.5, 0.7)  # of arcs, patterns and tags
_TEXT_WEIGHT = 1.0


def train(batches: Batches, settings: RawSettings, seed: int) -> Arrays:
    device = best_device()
    with seeded(seed):
        weights: dict[str, Tensor] = {}
        for name, sizes in layer_sizes(settings).items():
            weights |= nn.Linear(*sizes).state_dict(prefix=f"{name}.")
        weights = {name: tensor.to(device).requires_grad_() for name, tensor in weights.items()}
        network, optimizers = (
            TorchNetwork(LabellerSettings(), weights),
            _optimizers(weights, settings),
        )
        for step, batch in zip(range(settings.steps), batches, strict=False):
            words, text, *targets = (torch.from_numpy(array).to(device) for array in batch)
            words *= functional.dropout(torch.ones_like(words[:, :1]), settings.dropout)
            text = functional.dropout(text, settings.dropout)
            with autocast(device, settings.precision):
                scores = score(network, settings.layers, words, text)
            _loss(scores, *targets).backward()
            nn.utils.clip_grad_norm_(weights.values(), 1.0)
            rate = settings.learning_rate * rate_factor((step + 0.5) / settings.steps)
            for optimizer in optimizers:
                optimizer.param_groups[0]["lr"] = rate
                optimizer.step()
                optimizer.zero_grad()
    return {name: tensor.detach().cpu().half().numpy() for name, tensor in weights.items()}


def _optimizers(weights: dict[str, Tensor], settings: RawSettings) -> list[torch.optim.Optimizer]:
    """Muon for the matrices that every word passes through, and Adam for the rest."""
    inner = [name for name in weights if name.endswith(("words.weight", "in.weight", "out.weight"))]
    rest = [tensor for name, tensor in weights.items() if name not in inner]
    decay = settings.weight_decay
    return [
        torch.optim.Muon(
            [weights[name] for name in inner], weight_decay=decay, adjust_lr_fn="match_rms_adamw"
        ),
        torch.optim.AdamW(rest, betas=(0.9, 0.98), weight_decay=decay, fused=True),
    ]


def _loss(scores: Scores, shares: Tensor, sizes: Tensor, labels: Tensor) -> Tensor:
    """Cross-entropies of the words' labels and of the arcs' sides; Poisson's for tokens' sizes."""
    tokens = torch.repeat_interleave(sizes.flatten())
    loss = functional.poisson_nll_loss(scores.sizes.float(), sizes.float())
    for weight, kind, targets in zip(_LABEL_WEIGHTS, scores[:3], labels.T, strict=True):
        chances = functional.log_softmax(kind.flatten(0, 1), -1, dtype=torch.float32)
        loss = loss - weight * chances[tokens, targets].sum() / sizes.numel()
    odds = scores.right.float()
    sides = (shares * functional.softplus(torch.stack([odds, -odds], -1))).sum()
    errors = (shares.sum(-1) * odds.sigmoid() - shares[..., 1]).abs().sum()
    return loss + _TEXT_WEIGHT * (sides + errors) / len(shares)
