"""Compiling inner loops with numba.

Only modules named ``*_kernel.py`` import this one, and they are imported inside the function that needs
them, so that neither ``import bngui`` nor opening the window waits for numba.
"""

import sys
import zlib
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

from bngui.algorithms.warm_up import imported_sources, wait_until_cached

_Function = TypeVar("_Function", bound=Callable[..., Any])

# Entry points from C and from Python that nobody uses would take as long to compile as the loops themselves.
_OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
_INNER = {**_OPTIONS, "no_cpython_wrapper": True}


def reads(dtype: str, dimensions: int = 1) -> Any:
    """The type of a C-ordered array argument that the kernel only reads; a writable array fits too."""
    return numba.types.Array(getattr(numba.types, dtype), dimensions, "C", readonly=True)


def writes(dtype: str, dimensions: int = 1) -> Any:
    """The type of a C-ordered array argument that the kernel writes to."""
    return numba.types.Array(getattr(numba.types, dtype), dimensions, "C")


def kernel(*arguments: Any, **options: Any) -> Callable[[_Function], _Function]:
    """Compile once, for exactly these argument types, free of the GIL and cached on disk.

    A scalar's type is given by name, such as ``"int64"``.
    """
    signature = tuple(getattr(numba.types, kind) if isinstance(kind, str) else kind for kind in arguments)

    def compiled(function: _Function) -> _Function:
        wait_until_cached(function.__module__)
        # numba notices a change only in the kernel's own file, yet compiles in the functions and constants
        # of others. It files the compiled code under this name, so the name follows those other files.
        function.__qualname__ += _fingerprint_of_imports(function.__module__)
        jit = partial(numba.njit, signature, **_OPTIONS, **options)
        try:
            return cast(_Function, jit(cache=True)(function))
        except (RuntimeError, OSError):  # there is no writable folder for the cache, or no room in it
            return cast(_Function, jit(cache=False)(function))

    return compiled


@cache
def _fingerprint_of_imports(module: str) -> str:
    own_file = Path(str(sys.modules[module].__file__))
    others = imported_sources(module, own_file)
    return f"_{zlib.crc32(b''.join(map(Path.read_bytes, others))):08x}" if others else ""


def helper(function: _Function) -> _Function:
    """A function that only kernels call. It is compiled into them, and cached with them."""
    return cast(_Function, numba.njit(**_INNER)(function))


def lean_helper(function: _Function) -> _Function:
    """A helper that is called very often and allocates nothing: it is inlined, and counts no references."""
    return cast(_Function, numba.njit(**_INNER, _nrt=False, forceinline=True)(function))
