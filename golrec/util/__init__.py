"""Small shared tools that know nothing of Life."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any


@contextmanager
def assigning(variable: ContextVar[Any], value: object) -> Iterator[None]:
    """Give a context variable a value for the length of the block."""
    token = variable.set(value)
    try:
        yield
    finally:
        variable.reset(token)
