"""The one exception that stands for a user's mistake."""

import errno
import os
from collections.abc import Iterable
from typing import get_args

RESUME = "Finished work is kept: put that right, and run the same command again."


class TyposcopeError(Exception):
    """A problem that the user can put right. Its message gives the place, cause and remedy."""


def listing(names: Iterable[object], *, most: int = 8) -> str:
    """Join names for a message, cutting a long list short."""
    texts = [str(name) for name in names]
    rest = f" and {len(texts) - most} more" if len(texts) > most else ""
    return ", ".join(texts[:most]) + rest


def require_choice(name: str, value: object, literal: object) -> None:
    """For Python's callers, whom no command line checks."""
    if value not in get_args(literal):
        raise TyposcopeError(
            f"{name} cannot be {value!r}. Choose from {listing(get_args(literal))}."
        )


def cause_of(error: Exception) -> str:
    """A failed read or write, as the end of a message."""
    # By its text, since a folder's copy gathers its failures into an error without a number.
    if any(os.strerror(number) in str(error) for number in (errno.ENOSPC, errno.EDQUOT)):
        return f"the disk is full. {RESUME}"
    return f"{getattr(error, 'strerror', None) or error}."


def diverged(name: str) -> TyposcopeError:
    return TyposcopeError(
        f"Training {name} diverged: its weights are not finite. Lower its learning rate."
    )
