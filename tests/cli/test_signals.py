import signal
import subprocess
import sys
import time

import pytest

pytestmark = pytest.mark.unix


def stopped(folder, number):
    """The exit status of a listing that gets the signal while it writes."""
    command = [sys.executable, "-m", "pinset", "ways", "77", "--limit", "9999999", "-o", "out.csv"]
    command.append("--force")
    with subprocess.Popen(
        command, cwd=folder, preexec_fn=lambda: signal.signal(number, signal.SIG_DFL)
    ) as run:
        while run.poll() is None and not any(draft.stat().st_size for draft in drafts(folder)):
            time.sleep(0.005)
        run.send_signal(number)
    return run.returncode


def drafts(folder):
    return list(folder.glob(".*.part"))


@pytest.mark.parametrize("name", ["SIGHUP", "SIGTERM"])
def test_a_signal_leaves_the_earlier_file_and_no_draft(tmp_path, name):
    number = signal.Signals[name]
    (tmp_path / "out.csv").write_text("earlier")
    status = stopped(tmp_path, number)
    assert (status, drafts(tmp_path)) == (128 + number, [])
    assert (tmp_path / "out.csv").read_text() == "earlier"


def test_a_hang_up_stays_ignored_under_nohup(pinset):
    before = signal.signal(signal.SIGHUP, signal.SIG_IGN)
    try:
        assert pinset("ways", 300).status == 0
        assert signal.getsignal(signal.SIGHUP) == signal.SIG_IGN
    finally:
        signal.signal(signal.SIGHUP, before)
