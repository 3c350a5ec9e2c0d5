"""The launcher: a script beside a book, which posts it at a double click.

A launcher holds no name of a user's. It takes the book's name from its own as it runs, and keeps
that name in double quotes, where no shell reads it as a command. It does hold the path of the
Python that wrote it, since a double click activates no environment. That Python runs with `-P`,
so that no file in the book's folder is taken for one of its modules.
"""

import os
import shlex
import sys
from pathlib import Path

from pinset.files.atomic import Pathlike, atomic

ENDINGS = {"win32": ".cmd", "darwin": ".command"}
"""What a double click runs on each system. Any other system gets `.sh`."""

# No name stands in a block or after `call`, where cmd would read it a second time.
# Under Wine, `%~f0` drops a percent sign from the path. `%0` keeps it, and brings its own quotes.
FOR_WINDOWS = r"""@echo off
rem Double-click NAME-post.cmd to post the league in NAME.xlsx, in the same folder.
rem A renamed copy serves any other book.
setlocal DisableDelayedExpansion
set "launcher=%~f0"
if exist "%launcher%" goto found
set launcher=%0
set "launcher=%launcher:"=%"

:found
set "name=%launcher:~0,-9%"
set "status=2"
{code_page}
set "python={python}"
if /i not "%launcher:~-9%"=="-post.cmd" goto misnamed
if not exist "%python%" goto moved

"%python%" -P -m pinset post "%name%.xlsx"
set "status=%errorlevel%"
if "%status%"=="0" start "" "%name%-posted.html"
goto finish

:misnamed
echo {misnamed}
goto finish

:moved
echo {moved}

:finish
pause
exit /b %status%
"""
TO_UTF_8 = r'"%SystemRoot%\System32\chcp.com" 65001 <nul >nul'
FOR_OTHERS = """#!/bin/sh
# Run NAME-post{ending} to post the league in NAME.xlsx, in the same folder.
# A renamed copy serves any other book.
python={python}
case $0 in
    /*) launcher=$0 ;;
    *) launcher=$PWD/${{0#./}} ;;
esac
name=${{launcher%-post{ending}}}
status=2
if [ "$name" = "$launcher" ]; then
    echo "{misnamed}"
elif [ ! -x "$python" ]; then
    echo "{moved}"
else
    "$python" -P -m pinset post "$name.xlsx"
    status=$?
    [ "$status" = 0 ] && {opener} "$name-posted.html"
fi
echo "Press Enter to close."
read -r _
exit "$status"
"""
MISNAMED = "Name this file after its book, as monday-post{ending} is for monday.xlsx."
MOVED = (
    "The Python that this launcher was made for has gone. Make a spare book with pinset start, "
    "and give its launcher the name of this one."
)


def launcher_ending(system: str) -> str:
    """Return the file ending of a launcher, such as ".cmd", for a system as in `sys.platform`."""
    return ENDINGS.get(system, ".sh")


def launcher_beside(book: Pathlike) -> Path:
    """Return the path of a book's launcher on this system, as monday-post.sh for monday.xlsx."""
    return Path(book).with_name(f"{Path(book).stem}-post{launcher_ending(sys.platform)}")


def launcher_script(system: str, python: str) -> bytes:
    """Return the text of a launcher, the script that posts a book at a double click, as bytes.

    `system` is a value of `sys.platform`, such as "win32". `python` is the path of the Python that
    the script is to run.
    """
    ending = launcher_ending(system)
    words = {"ending": ending, "misnamed": MISNAMED.format(ending=ending), "moved": MOVED}
    if system == "win32":
        return for_cmd(FOR_WINDOWS.replace("\n", "\r\n"), python=python.replace("%", "%%"), **words)
    opener = "open" if system == "darwin" else "xdg-open"
    return os.fsencode(FOR_OTHERS.format(python=shlex.quote(python), opener=opener, **words))


def for_cmd(template: str, **words: str) -> bytes:
    """Return a Windows script as bytes, with the `words` filled into the `template`.

    The bytes are in the code page with which a console opens, since cmd reads a script in that.
    If that code page lacks a letter of Python's path, the script first changes it to UTF-8.
    """
    try:
        return template.format(code_page="", **words).encode("oem")
    except (UnicodeEncodeError, LookupError):  # only Windows has the encoding
        return template.format(code_page=TO_UTF_8, **words).encode("utf-8")


def write_launcher(path: Path) -> bool:
    """Write the script that posts a book to `path`, unless something is there already.

    Return True if the script was written, or if the file that is there is the very same script.
    """
    script = launcher_script(sys.platform, sys.executable)
    if os.path.lexists(path):
        return path.is_file() and path.stat().st_size == len(script) and path.read_bytes() == script
    with atomic(path, overwrite=False, is_program=True) as file:
        file.write(script)
    return True
