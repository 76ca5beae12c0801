"""The compiled loops over the non-zeros of a CSR matrix.

Each loop pairs a sparse entry with one short row of a dense factor. LLVM does not vectorize such short inner
loops well, so they are written on ``Lanes``: eight numbers that LLVM lowers to whatever the processor has
(AVX, SSE or NEON). Every dense argument must therefore be C-ordered and ``padded`` to a multiple of eight
columns. Nothing here checks bounds.

Everything that a kernel calls is in this file, because numba's cache does not notice changes in others.
"""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic, models, register_model
from numpy.typing import DTypeLike, NDArray

Dense = NDArray[np.floating]
Indices = NDArray[np.integer]

WIDTH = 8
_FUSE = ("contract",)


def padded(matrix: Dense, dtype: DTypeLike) -> Dense:
    """A C-ordered copy with zero columns added up to a multiple of ``WIDTH``."""
    rows, columns = matrix.shape
    result = np.zeros((rows, -(-columns // WIDTH) * WIDTH), dtype)
    result[:, :columns] = matrix
    return result


def _compiled(function: Callable[..., None]) -> Any:
    options = {"nogil": True, "error_model": "numpy"}
    try:
        return numba.njit(cache=True, **options)(function)
    except RuntimeError:  # no writable folder for the cache
        return numba.njit(**options)(function)


class Lanes(types.Type):
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(f"Lanes({dtype})")


@register_model(Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        super().__init__(manager, lanes, ir.VectorType(manager.lookup(lanes.dtype).get_value_type(), WIDTH))


def _address(context: Any, builder: Any, matrix_type: Any, matrix: Any, row: Any, column: Any) -> Any:
    array = context.make_array(matrix_type)(context, builder, matrix)
    item = cgutils.get_item_pointer(context, builder, matrix_type, array, [row, column], wraparound=False)
    return builder.bitcast(item, context.get_value_type(Lanes(matrix_type.dtype)).as_pointer())


@intrinsic
def _load(_: Any, matrix: Any, row: Any, column: Any) -> Any:
    """``matrix[row, column : column + WIDTH]``"""

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        lanes = context.get_value_type(Lanes(matrix.dtype))
        return builder.load(_address(context, builder, matrix, *values), align=1, typ=lanes)

    return Lanes(matrix.dtype)(matrix, types.intp, types.intp), generate


@intrinsic
def _store(_: Any, matrix: Any, row: Any, column: Any, lanes: Any) -> Any:
    """``matrix[row, column : column + WIDTH] = lanes``"""

    def generate(context: Any, builder: Any, _: Any, values: Any) -> None:
        builder.store(values[3], _address(context, builder, matrix, *values[:3]), align=1)

    return types.void(matrix, types.intp, types.intp, Lanes(matrix.dtype)), generate


@intrinsic
def _repeat(_: Any, number: Any) -> Any:
    """The number in every lane."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        lanes = context.get_value_type(signature.return_type)(ir.Undefined)
        for lane in range(WIDTH):
            lanes = builder.insert_element(lanes, values[0], ir.IntType(32)(lane))
        return lanes

    return Lanes(number)(number), generate


@intrinsic
def _multiply_add(_: Any, a: Any, b: Any, c: Any) -> Any:
    """``a * b + c``"""

    def generate(_: Any, builder: Any, __: Any, values: Any) -> Any:
        return builder.fadd(builder.fmul(values[0], values[1], flags=_FUSE), values[2], flags=_FUSE)

    return a(a, a, a), generate


@intrinsic
def _total(_: Any, lanes: Any) -> Any:
    """The sum of the lanes, by halving."""

    def generate(_: Any, builder: Any, __: Any, values: Any) -> Any:
        (sums,) = values
        while half := sums.type.count // 2:
            masks = (ir.VectorType(ir.IntType(32), half)(list(range(at, at + half))) for at in (0, half))
            sums = builder.fadd(*(builder.shuffle_vector(sums, sums, mask) for mask in masks))
        return builder.extract_element(sums, ir.IntType(32)(0))

    return lanes.dtype(lanes), generate


@numba.njit(inline="always")
def _gather_row(entries: Any, indices: Indices, data: Dense, dense: Dense, column: int, zero: Any) -> Any:
    total = zero
    for n in entries:
        total = _multiply_add(_repeat(data[n]), _load(dense, indices[n], column), total)
    return total


@numba.njit(inline="always")
def _scatter_row(entries: Any, indices: Indices, data: Dense, lanes: Any, out: Dense, column: int) -> None:
    for n in entries:
        at = indices[n]
        _store(out, at, column, _multiply_add(_repeat(data[n]), lanes, _load(out, at, column)))


@numba.njit(inline="always")
def _entries(indptr: Indices, row: int) -> Any:
    # Unsigned, so that numba does not test each index for being negative.
    return range(np.uint64(indptr[row]), np.uint64(indptr[row + 1]))


@_compiled
def ratio_products(
    indptr: Indices, indices: Indices, X: Dense, G: Dense, W: Dense, R: Dense, RW: Dense, RtG: Dense
) -> None:
    """``R = X / (G Wᵀ)`` on the non-zeros of X, ``RW = R W`` and ``RtG += Rᵀ G``, in one pass."""
    zero = _repeat(X.dtype.type(0))
    tiny = _repeat(X.dtype.type(1e-31))  # keeps the ratio finite where the model gives a word no chance
    for row in range(len(G)):
        entries = _entries(indptr, row)
        for n in entries:
            products = tiny
            for column in range(0, G.shape[1], WIDTH):
                products = _multiply_add(_load(G, row, column), _load(W, indices[n], column), products)
            R[n] = X[n] / _total(products)
        for column in range(0, G.shape[1], WIDTH):
            _store(RW, row, column, _gather_row(entries, indices, R, W, column, zero))
            _scatter_row(entries, indices, R, _load(G, row, column), RtG, column)


@_compiled
def update_and_project(
    indptr: Indices, indices: Indices, B: Dense, F: Dense, N: Dense, floor: float, BtF: Dense
) -> None:
    """``F = F ∘ (B N) + floor`` and then ``BtF += Bᵀ F``, in one pass."""
    zero = _repeat(B.dtype.type(0))
    least = _repeat(B.dtype.type(floor))
    for row in range(len(F)):
        entries = _entries(indptr, row)
        for column in range(0, F.shape[1], WIDTH):
            gain = _gather_row(entries, indices, B, N, column, zero)
            updated = _multiply_add(_load(F, row, column), gain, least)
            _store(F, row, column, updated)
            _scatter_row(entries, indices, B, updated, BtF, column)


def compile_float32() -> None:
    """Compile the kernels, or load them from the cache, so that no fit is charged for it."""
    indptr, data, dense = np.zeros(2, np.int32), np.zeros(0, np.float32), np.zeros((1, WIDTH), np.float32)
    ratio_products(indptr, indptr, data, dense, dense, data, dense, dense)
    update_and_project(indptr, indptr, data, dense, dense, 0.0, dense)
