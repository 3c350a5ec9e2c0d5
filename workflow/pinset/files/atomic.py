"""Writing a file whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from pinset.files.errors import InputError

Pathlike = str | os.PathLike[str]


@contextmanager
def atomic(path: Pathlike) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once the block has ended well."""
    target = Path(path).resolve()
    if not target.parent.is_dir():
        raise InputError(f"cannot write {path}: there is no folder {Path(path).parent}")
    if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
        raise InputError(f"cannot write {path}: it is read-only, or not an ordinary file")
    draft = target.with_name(f".pinset-{secrets.token_hex(6)}.part")
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file
        draft.replace(target)
    except OSError as error:
        if error.filename in (None, str(draft)):
            error.filename = os.fspath(path)
        raise
    finally:
        draft.unlink(missing_ok=True)


def write_bytes(path: Pathlike, data: bytes) -> None:
    with atomic(path) as file:
        file.write(data)
