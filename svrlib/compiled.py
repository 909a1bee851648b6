"""How the inner loops are compiled."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numba

Compiler = Callable[[Callable[..., Any]], Any]

_settings = partial(numba.njit, cache=True, nogil=True, error_model="numpy")
# Sums may be reordered and fused, which lets them vectorise. Infinities keep their meaning.
compiled: Compiler = _settings(fastmath={"contract", "reassoc", "nsz"})
# Every operation rounds as it is written.
compiled_strictly: Compiler = _settings()
