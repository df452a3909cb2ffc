"""The installed `handover` script without its start-up: each run is a fork of a process that has imported it.

A run has its own arguments, environment, folder, streams and exit code. What a fork can't vary, such as
the locale or Python's own variables, is left to a real start.
"""

import gc
import importlib
import os
import pickle
import pkgutil
import runpy
import shutil
import signal
import subprocess
import sys
import sysconfig
import tempfile
import threading
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

SCRIPT = os.path.join(sysconfig.get_path("scripts"), "handover")
STREAMS = ("stdin", "stdout", "stderr")


def _read_at_start(env):
    return {name: value for name, value in env.items() if name.startswith(("PYTHON", "LANG", "LC_", "LD_"))}


class Preloaded:
    def __init__(self, server, folder):
        self._server = server
        self._folder = Path(folder)
        self._started_with = _read_at_start(os.environ)
        self._busy = threading.Lock()

    def run(self, command, *, cwd, input, env, timeout):
        """As `subprocess.run`, or None where only a real start will do."""
        if shutil.which(command[0], path=env["PATH"]) != SCRIPT or _read_at_start(env) != self._started_with:
            return None
        if not self._busy.acquire(blocking=False):
            return None
        (self._folder / "stdin").write_bytes(input)
        arguments = [os.fsdecode(word) for word in command[1:]]
        pickle.dump((arguments, os.fspath(cwd), dict(env), timeout), self._server.stdin)
        self._server.stdin.flush()
        code = pickle.load(self._server.stdout)
        stdout, stderr = ((self._folder / name).read_bytes() for name in STREAMS[1:])
        # New files for each run, since a process that this one left behind may still write to these.
        for name in STREAMS:
            (self._folder / name).unlink()
        # Not released after an interruption, when the next answer would be this run's.
        self._busy.release()
        if code == -signal.SIGALRM:
            raise subprocess.TimeoutExpired(command, timeout, stdout, stderr)
        return subprocess.CompletedProcess(command, code, stdout, stderr)


@contextmanager
def started():
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        server = subprocess.Popen([sys.executable, "-P", __file__, folder], stdin=-1, stdout=-1)
        yield Preloaded(stack.enter_context(server), folder)


def _import_the_product():
    import handover

    for module in pkgutil.walk_packages(handover.__path__, "handover.", onerror=lambda _: None):
        # A module that is broken fails in the runs that need it.
        with suppress(Exception):
            if module.name != "handover.__main__":
                importlib.import_module(module.name)
    for library in ("json", "markdown_it", "pygit2", "sqlite3", "yaml"):
        importlib.import_module(library)
    gc.freeze()


def _show_libgit2_the_home(home):
    """It looked for the user's settings once, as it was loaded."""
    from pygit2 import enums, settings

    settings.search_path[enums.ConfigLevel.GLOBAL] = home
    settings.search_path[enums.ConfigLevel.XDG] = os.path.join(
        os.environ.get("XDG_CONFIG_HOME") or f"{home}/.config", "git"
    )


def _become_the_script(folder, arguments, cwd, env, timeout):
    for number, name in enumerate(STREAMS):
        opened = os.open(os.path.join(folder, name), os.O_RDWR | os.O_CREAT | os.O_APPEND)
        os.dup2(opened, number)
        os.close(opened)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    time.tzset()
    _show_libgit2_the_home(env["HOME"])
    signal.alarm(timeout)
    sys.argv = [SCRIPT, *arguments]
    runpy.run_path(SCRIPT, run_name="__main__")


def _serve(folder):
    _import_the_product()
    # Copies, so that `sys.stdin` and `sys.stdout` reach each run unused.
    with open(os.dup(0), "rb") as requests, open(os.dup(1), "wb", buffering=0) as answers:
        while requests.peek():
            request = pickle.load(requests)
            if not (child := os.fork()):
                return _become_the_script(folder, *request)
            pickle.dump(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), answers)
    return None


if __name__ == "__main__":
    _serve(sys.argv[1])
