"""The compiled loops of ROUGE-L and ROUGE-W.

A text is an array of token ids with ``bounds``: sentence ``i`` is ``ids[bounds[i]:bounds[i + 1]]``.
"""

from collections.abc import Callable
from typing import ParamSpec, TypeVar, cast

import numpy as np
from numba import njit
from numpy.typing import NDArray

Ints = NDArray[np.intp]
Floats = NDArray[np.float64]
Marks = NDArray[np.bool_]

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


def _compiled(function: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
    try:
        kernel = njit(cache=True)(function)
    except RuntimeError:  # no cache folder is writable
        kernel = njit(function)
    return cast("Callable[_Arguments, _Result]", kernel)


@_compiled
def union_hits(
    reference: Ints, bounds: Ints, candidate: Ints, candidate_bounds: Ints, allowance: Ints, run_value: Floats
) -> tuple[int, float]:
    """How many reference tokens lie on a best subsequence shared with some candidate sentence.

    Returns their number and the summed value of their runs, a run of ``k`` being worth ``run_value[k]``.
    Token ``t`` counts ``allowance[t]`` times at most.
    """
    allowance = allowance.copy()
    count, value = 0, 0.0
    for i in range(len(bounds) - 1):
        sentence = reference[bounds[i] : bounds[i + 1]]
        marks = np.zeros(len(sentence) + 1, dtype=np.bool_)  # the spare one closes the last run
        for j in range(len(candidate_bounds) - 1):
            _mark(sentence, candidate[candidate_bounds[j] : candidate_bounds[j + 1]], run_value, marks)
        run = 0
        for position, token in enumerate(sentence):
            # As in Perl, a mark with no allowance leaves the run open, and a run left open is lost.
            if marks[position] and allowance[token] > 0:
                allowance[token] -= 1
                count += 1
                run += 1
                if not marks[position + 1]:
                    value += run_value[run]
                    run = 0
    return count, value


@_compiled
def _mark(reference: Ints, candidate: Ints, run_value: Floats, marks: Marks) -> None:
    """Mark the reference's part of the weighted longest common subsequence (Lin, 2004)."""
    rows, columns = len(reference), len(candidate)
    drop_reference = np.empty((rows, columns), dtype=np.bool_)
    # One row of the table, overwritten from the left: the best value, and the run that ends there.
    best = np.zeros(columns)
    runs = np.zeros(columns, dtype=np.intp)
    for i in range(rows):
        token = reference[i]
        left, diagonal, diagonal_run = 0.0, 0.0, 0
        for j in range(columns):
            above, run = best[j], 0
            if token == candidate[j]:
                run = diagonal_run + 1
                # Perl's order of operations: rounding decides ties.
                left = diagonal + run_value[run] - run_value[diagonal_run]
            else:
                drop_reference[i, j] = above >= left
                left = max(above, left)
            diagonal, diagonal_run = above, runs[j]
            best[j], runs[j] = left, run

    i, j = rows - 1, columns - 1
    while i >= 0 and j >= 0:
        if reference[i] == candidate[j]:
            marks[i] = True
            i, j = i - 1, j - 1
        elif drop_reference[i, j]:
            i -= 1
        else:
            j -= 1
