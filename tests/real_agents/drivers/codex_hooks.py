"""A script that prints the hooks which the given Codex program finds in the current folder."""

import json
import os
import sys
from subprocess import DEVNULL, PIPE, Popen


def ask(server, number, method, **params):
    print(json.dumps({"id": number, "method": method, "params": params}), file=server.stdin, flush=True)
    return next(answer for answer in map(json.loads, server.stdout) if answer.get("id") == number)["result"]


with Popen([sys.argv[1], "app-server"], stdin=PIPE, stdout=PIPE, stderr=DEVNULL, text=True) as server:
    ask(server, 1, "initialize", clientInfo={"name": "tests", "version": "1"})
    [project] = ask(server, 2, "hooks/list", cwds=[os.getcwd()])["data"]
    print(json.dumps(project["hooks"]))
