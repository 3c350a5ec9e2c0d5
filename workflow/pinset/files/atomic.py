"""Writing a file whole or not at all."""

import errno
import os
import secrets
import shutil
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO

from pinset.errors import InputError

Pathlike = str | os.PathLike[str]

DEAD_ENDS: dict[int | None, str] = {
    errno.ELOOP: "its links lead round in a loop",
    errno.ENOTDIR: "a part of its path is a file, not a folder",
}
"""Plain words for the system's errors about a path that leads nowhere."""


def target_of(path: Pathlike) -> Path:
    """Return the file that `path` leads to, through any links, or refuse if it cannot be written.

    The file need not exist yet, but its folder must.
    """
    target = Path(os.path.realpath(path))
    try:
        for spelling in (Path(path), target):
            with suppress(FileNotFoundError):
                spelling.stat()
    except OSError as error:
        cause = DEAD_ENDS.get(error.errno, error.strerror)
        raise InputError(f"cannot write {path}: {cause}") from None
    if not target.parent.is_dir():
        raise InputError(f"cannot write {path}: there is no folder {Path(path).parent}")
    if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
        raise InputError(f"cannot write {path}: it is read-only, or not an ordinary file")
    return target


def is_same_file(path: Pathlike, other: Pathlike) -> bool:
    """Say whether two paths lead to one file, through links or in another letter case.

    The answer is False if either file is missing. Files are compared by their inode numbers. Some
    network drives give every file the number 0, and there the paths are compared instead, with
    their links followed.
    """
    try:
        status, other_status = Path(path).stat(), Path(other).stat()
    except OSError:
        return False
    if status.st_ino and other_status.st_ino:
        return os.path.samestat(status, other_status)
    # Such drives ignore letter case.
    return os.path.realpath(path).casefold() == os.path.realpath(other).casefold()


def check_new(path: Pathlike) -> None:
    """Refuse to make a new file at `path` if anything is there already, even a broken link."""
    if os.path.lexists(path):
        raise InputError(f"{path} exists already, and is left as it is; choose another name")


@contextmanager
def atomic(
    path: Pathlike, *, overwrite: bool = True, is_program: bool = False
) -> Iterator[BinaryIO]:
    """Give a draft file to write, which replaces `path` only if the block ends without an error.

    Without `overwrite`, it is an error if `path` exists by then. `is_program` makes a new file
    executable. A file that is replaced keeps its permissions.
    """
    target = target_of(path)
    draft = target.with_name(f".pinset-{secrets.token_hex(6)}.part")
    # The user's umask takes away from these, as it does for any new file.
    create = partial(os.open, mode=0o777 if is_program else 0o666)
    try:
        with open(draft, "xb", opener=create) as file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file
        if not overwrite:
            Path(path).touch(exist_ok=False)  # claims the name, or fails if another just has
        draft.replace(target)
    except OSError as error:
        if error.filename in (None, str(draft)):
            error.filename = os.fspath(path)
        raise
    finally:
        draft.unlink(missing_ok=True)


def write_bytes(path: Pathlike, data: bytes) -> None:
    """Write `data` as the file at `path`, whole or not at all."""
    with atomic(path) as file:
        file.write(data)


def write_together(contents: Mapping[Path, bytes]) -> None:
    """Write all of these files, or leave them all as they were.

    `contents` maps each path to its new bytes. All are written to temporary drafts before any file
    is replaced. If one file then cannot be replaced, as when another program holds it, those
    already replaced get their old contents back.
    """
    earlier = {path: bytes_if_any(path) for path in contents}
    try:
        with ExitStack() as drafts:
            # The stack closes its drafts last to first, so the files are replaced in their order.
            for path, data in reversed(list(contents.items())):
                file = drafts.enter_context(atomic(path))
                file.write(data)
                file.flush()
    except BaseException:
        for path, old in earlier.items():
            if old is None:
                target_of(path).unlink(missing_ok=True)
            elif bytes_if_any(path) != old:
                write_bytes(path, old)
        raise


def bytes_if_any(path: Path) -> bytes | None:
    """Return a file's contents, or None if there is no such file."""
    return path.read_bytes() if path.exists() else None
