"""What V8, the JavaScript engine inside vl-convert, needs before it starts."""

import mmap
import sys
from functools import cache

from pinset.errors import InputError

RESERVED = 64 * 2**30 + 2**29
"""The bytes of address space that V8 reserves as it starts: 64 GiB, and some for its threads."""


@cache  # V8 starts once, and then holds much of the space itself
def check_address_space() -> None:
    """Refuse to draw charts if `ulimit -v` leaves too little address space for their engine.

    The engine, V8, would abort the whole process. So this first tries to reserve as much address
    space as V8 will, and raises an `InputError` if it cannot.
    """
    if sys.platform != "linux":  # only Linux enforces `ulimit -v`
        return
    import resource

    limit, _ = resource.getrlimit(resource.RLIMIT_AS)
    if limit == resource.RLIM_INFINITY:
        return
    try:
        mmap.mmap(-1, RESERVED, flags=mmap.MAP_PRIVATE, prot=0).close()
    except OSError:
        raise InputError(
            f"cannot draw charts while `ulimit -v` limits the address space to "
            f"{limit / 2**30:.1f} GiB: their engine, V8, reserves over {RESERVED // 2**30} GiB "
            "more than the program holds, though it uses little. Run `ulimit -v unlimited` first, "
            "in a new shell if this one refuses; on a cluster, ask for a limit on real memory "
            "instead"
        ) from None
