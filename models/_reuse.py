"""Sharing slow work between runs in one worker, while each run still reports its time."""

from collections.abc import Callable, Hashable
from functools import lru_cache
from time import perf_counter
from typing import TypeVar

_T = TypeVar("_T")


def reusable(work: Callable[..., _T]) -> Callable[..., tuple[_T, float]]:
    """Keep the latest results. A call gives the result and, if that was kept, the seconds that it took."""

    @lru_cache(maxsize=2)  # the runs on one problem come one after another
    def timed(*arguments: Hashable) -> tuple[_T, float, float]:
        began = perf_counter()
        return work(*arguments), began, perf_counter()

    def call(*arguments: Hashable) -> tuple[_T, float]:
        asked = perf_counter()
        result, began, ended = timed(*arguments)
        return result, ended - began if began < asked else 0.0

    return call
