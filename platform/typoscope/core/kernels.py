"""How hot loops are compiled, and when their machine code may be reused."""

import hashlib
import sys
from collections.abc import Callable, Iterator
from types import CodeType, ModuleType
from typing import Any, TypeVar, cast

import llvmlite
import numba
import numpy as np
from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.core.dispatcher import Dispatcher

from typoscope.core import source

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile a function with Numba, cached on disk and free of the GIL."""
    compiled = numba.njit(nogil=True, error_model="numpy")(function)
    if isinstance(compiled, Dispatcher):  # It is not under NUMBA_DISABLE_JIT.
        compiled._cache = _Cache(compiled)
    return cast(Function, compiled)


def inner_kernel(function: Function) -> Function:
    """Compile a function that only kernels call, and that allocates nothing.

    It skips reference counting, which would cost more than a small function's own work.
    """
    compiler = numba.njit(
        _nrt=False, error_model="numpy", forceinline=True, no_cpython_wrapper=True
    )
    return cast(Function, compiler(function))


class _Cache(FunctionCache):
    """Machine code in files named by a hash of all that was compiled into it.

    Numba's own cache watches only a kernel's file, and so misses a change to a function, constant
    or named tuple that comes from another.
    """

    def __init__(self, compiled: Dispatcher) -> None:
        super().__init__(compiled.py_func)
        self._compiled = compiled

    def load_overload(self, signature: Any, context: Any) -> Any:
        self._choose_file(signature)
        return super().load_overload(signature, context)

    def save_overload(self, signature: Any, result: Any) -> None:
        self._choose_file(signature)
        super().save_overload(signature, result)

    def _choose_file(self, signature: Any) -> None:
        tools = sys.implementation.cache_tag, np.__version__, llvmlite.__version__
        parts = list(_contents((tools, self._compiled, signature), set()))
        digest = hashlib.sha256(repr(parts).encode()).hexdigest()[:24]
        name = f"{self._compiled.py_func.__name__}-{digest}"
        self._cache_file = IndexDataCacheFile(self.cache_path, name, digest)


def _contents(value: Any, seen: set[Dispatcher]) -> Iterator[object]:
    """All that the compiler can learn from a value, whichever file and line it comes from."""
    inner: list[Any] = []
    home = value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", None)
    if isinstance(value, Dispatcher):
        function = value.py_func
        yield function.__module__, function.__qualname__, sorted(value.targetoptions.items())
        if value not in seen:
            seen.add(value)
            used = [function.__globals__.get(name) for name in _names(function.__code__)]
            enclosed = [cell.cell_contents for cell in function.__closure__ or ()]
            inner = [function.__code__, function.__defaults__, *used, *enclosed]
    elif isinstance(value, CodeType):
        yield value.co_code, value.co_names, value.co_varnames, value.co_exceptiontable
        inner = [*value.co_consts]
    elif isinstance(value, numba.types.Type):
        yield str(value), getattr(value, "fields", None)
        inner = [*value] if isinstance(value, numba.types.BaseTuple) else []
        inner += [value.instance_class] if isinstance(value, numba.types.BaseNamedTuple) else []
    elif isinstance(value, np.ndarray):
        yield value.dtype, value.shape, value.strides, value.tobytes()
    elif isinstance(value, tuple):
        inner = [type(value), *value]
    elif isinstance(value, type) and hasattr(value, "_fields"):
        yield home, value.__qualname__, value._fields
        inner = [*getattr(value, "_field_defaults", {}).values()]
    elif home and source.file_of(home):
        # An extension of Numba acts through whatever its module registers.
        yield getattr(value, "__name__", None) or repr(value)
        yield [source.FILES[path] for path in source.reachable([home])]
    else:
        yield home, getattr(value, "__name__", None) or repr(value)
    yield len(inner)
    for part in inner:
        yield from _contents(part, seen)


def _names(code: CodeType) -> Iterator[str]:
    """Those that may be globals, in a function and in the functions inside it."""
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)
