"""Runs a program beside the model, in a network namespace that has only loopback."""

import fcntl
import pickle
import socket
import struct
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from threading import Thread

from real_agents.model import Conversation, Model

# The user namespace spares the need for root. The process namespace ends whatever the agent left running.
_UNSHARE = ["unshare", "--map-current-user", "--keep-caps", "--net", "--pid", "--kill-child", "--mount-proc"]
# The capabilities were only for bringing loopback up, and Codex's sandbox refuses to start with them.
_LIMITS = ["setpriv", "--inh-caps=-all", "timeout", "--kill-after=5", "240"]
_SET_INTERFACE_FLAGS, _UP = 0x8914, 1


@dataclass
class Run:
    code: int
    output: str
    requests: list
    unplayed: list
    subagent_requests: list


@cache
def is_possible():
    try:
        return subprocess.run([*_UNSHARE, "true"], capture_output=True).returncode == 0
    except FileNotFoundError:
        return False


def run(command, cwd, env, replies=(), subagent=(), pause=0):
    done = subprocess.run(
        [*_UNSHARE, sys.executable, "-c", f"import {__name__} as inside; inside.serve()"],
        input=pickle.dumps((command, cwd, env, replies, subagent, pause)),
        cwd=Path(__file__).parent.parent,
        capture_output=True,
    )
    assert done.returncode == 0, done.stderr.decode()
    return pickle.loads(done.stdout)


def serve():
    """The first process of the namespace."""
    command, cwd, env, replies, subagent, pause = pickle.load(sys.stdin.buffer)
    with socket.socket() as any_socket:
        fcntl.ioctl(any_socket, _SET_INTERFACE_FLAGS, struct.pack("16sH22x", b"lo", _UP))
    assert [name for _, name in socket.if_nameindex()] == ["lo"]
    model = Model(Conversation(replies), Conversation(subagent), pause)
    Thread(target=model.serve_forever, daemon=True).start()
    # A file, since a process that the agent leaves behind would hold a pipe open.
    with tempfile.TemporaryFile("w+", errors="replace") as output:
        streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
        code = subprocess.run([*_LIMITS, *command], cwd=cwd, env=env, **streams).returncode
        output.seek(0)
        result = Run(code, output.read(), model.main.requests, model.main.unplayed, model.subagent.requests)
    pickle.dump(result, sys.stdout.buffer)
