"""`pytest --without-git`: the tests that start neither git nor a POSIX shell. Windows runs these."""

import os
import re
import sys

import pytest

_NEEDS_GIT = re.compile(r"(git|sh|bash)\b")
_UNIX_ONLY = ("fcntl", "pty", "resource", "termios")


def pytest_configure():
    sys.addaudithook(_skip_at_the_first_start)


def _skip_at_the_first_start(event, details):
    if event == "subprocess.Popen":
        # On Windows the words have been joined by now.
        first = details[1] if isinstance(details[1], str) else os.fspath(details[1][0])
        if _NEEDS_GIT.match(first):
            pytest.skip("needs git")


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    report = yield
    if report.failed and (
        found := re.search(rf"No module named '({'|'.join(_UNIX_ONLY)})'", str(report.longrepr))
    ):
        report.outcome, report.longrepr = "skipped", (report.nodeid, 0, f"needs {found[1]}")
    return report
