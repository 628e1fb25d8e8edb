"""A vector of 32 numbers that Numba keeps in SIMD registers.

Numba vectorizes only long loops, and the window statistics need one short vector operation after
another. These are plain LLVM vector types, which compile for any processor.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

LANES = 32


class _Lanes(types.Type):
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(f"Lanes({dtype})")


@register_model(_Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: _Lanes) -> None:
        element = manager.lookup(lanes.dtype).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(element, LANES))


def _row_pointer(context: Any, builder: Any, array_type: Any, array: Any, row: Any) -> Any:
    data = context.make_array(array_type)(context, builder, array).data
    vector = context.get_value_type(_Lanes(array_type.dtype))
    return builder.gep(builder.bitcast(data, vector.as_pointer()), [row])


@intrinsic
def load(typing: Any, array: Any, row: Any) -> Any:
    """`array[row]`, for a contiguous array [rows, LANES]. The row is not checked."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_row_pointer(context, builder, array, *values), align=1)

    return _Lanes(array.dtype)(array, types.intp), generate


@intrinsic
def store(typing: Any, array: Any, row: Any, lanes: Any) -> Any:
    """`array[row] = lanes`, for a contiguous array [rows, LANES]. The row is not checked."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _row_pointer(context, builder, array, *values[:2]), align=1)

    return types.none(array, types.intp, _Lanes(array.dtype)), generate


@intrinsic
def fill(typing: Any, value: Any) -> Any:
    """One number in every lane."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        empty = ir.Constant(context.get_value_type(signature.return_type), ir.Undefined)
        first = builder.insert_element(empty, values[0], cgutils.int32_t(0))
        return builder.shuffle_vector(first, empty, ir.VectorType(cgutils.int32_t, LANES)(None))

    return _Lanes(value)(value), generate


@intrinsic
def to_float(typing: Any, lanes: Any) -> Any:
    """Unsigned integer lanes as float32."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.uitofp(values[0], context.get_value_type(signature.return_type))

    return _Lanes(types.float32)(lanes), generate


def _lane_by_lane(operation: Any, integer: Callable[..., Any], real: Callable[..., Any]) -> None:
    @intrinsic
    def apply(typing: Any, left: Any, right: Any) -> Any:
        emit = real if isinstance(left.dtype, types.Float) else integer
        return left(left, left), lambda context, builder, signature, values: emit(builder, *values)

    @overload(operation)
    def choose(left: Any, right: Any) -> Any:
        if not (isinstance(left, _Lanes) and left == right):
            return None

        def implementation(left: Any, right: Any) -> Any:
            return apply(left, right)

        return implementation


def smaller(left: Any, right: Any) -> Any:
    """The lesser of two values in each lane. Integers are unsigned."""
    raise NotImplementedError("Lanes exist only in compiled code.")


_lane_by_lane(operator.add, ir.IRBuilder.add, ir.IRBuilder.fadd)
_lane_by_lane(operator.sub, ir.IRBuilder.sub, ir.IRBuilder.fsub)
_lane_by_lane(operator.mul, ir.IRBuilder.mul, ir.IRBuilder.fmul)
_lane_by_lane(
    smaller,
    lambda builder, a, b: builder.select(builder.icmp_unsigned("<", a, b), a, b),
    lambda builder, a, b: builder.select(builder.fcmp_ordered("<", a, b), a, b),
)
