"""What all torch training shares: seeding, the device, precision and the learning-rate schedule."""

import warnings
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cache
from typing import Literal

import numpy as np
import torch

_WARM_UP = 0.05  # the share of training over which the rate first rises


@contextmanager
def seeded(seed: int) -> Iterator[np.random.Generator]:
    """Seed torch for a while, leaving the caller's random state as it was."""
    # GPUs are counted even when their driver is too old to use.
    with torch.random.fork_rng(devices=range(0 if gpu_fault() else torch.cuda.device_count())):
        torch.manual_seed(seed)
        yield np.random.default_rng(seed)


def best_device() -> torch.device:
    return torch.device("cpu" if gpu_fault() else "cuda")


@cache
def gpu_fault() -> str | None:
    """Why torch cannot compute on a GPU here, or None if it can."""
    with warnings.catch_warnings(record=True, action="always") as complaints:
        if not torch.cuda.is_available():
            absent = (
                "CUDA finds no GPU" if torch.version.cuda else "this build of torch has no CUDA"
            )
            return str(complaints[0].message) if complaints else absent
        try:  # torch may have no code for a GPU that the driver serves.
            torch.ones(1, device="cuda").add(1).item()
        except RuntimeError as error:
            return str(error).partition("\n")[0]
    return None


def autocast(device: torch.device, precision: Literal["auto", "float32"]) -> AbstractContextManager:
    """Under `auto`, multiply in bfloat16 on processors that do so natively."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    return torch.autocast(device.type, torch.bfloat16, enabled=native and precision == "auto")


def rate_factor(progress: float) -> float:
    """Rise to 1, then fall linearly to 0 as `progress` reaches 1."""
    return max(min(progress / _WARM_UP, (1 - progress) / (1 - _WARM_UP)), 0)
