"""A real Gitea on loopback, and its users."""

import json
import os
import re
import shutil
import socket
import sqlite3
import subprocess
import tempfile
import time
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from urllib.error import HTTPError, URLError
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

PASSWORD = "only-on-loopback-1"
SETTINGS = """\
RUN_USER = {user}
WORK_PATH = {folder}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = http://127.0.0.1:{port}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
PATH = {folder}/gitea.db
SQLITE_JOURNAL_MODE = WAL
[security]
INSTALL_LOCK = true
[cron.update_checker]
ENABLED = false
"""


def eventually(attempt, what):
    """Gitea does much of its work in queues."""
    deadline, failure = time.monotonic() + 90, None
    while time.monotonic() < deadline:
        try:
            if found := attempt():
                return found
        except (Refusal, URLError) as error:
            failure = error
        time.sleep(0.2)
    raise AssertionError(f"gave up waiting for {what}: {failure}")


class Refusal(Exception):
    pass


class Server:
    def __init__(self, folder, program):
        self.folder = folder
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        self.url = f"http://127.0.0.1:{port}"
        # Gitea refuses to run as root, and `nobody` may be unable to read where it was installed.
        is_root = os.geteuid() == 0
        user = "nobody" if is_root else Path.home().owner()
        (folder / "home").mkdir()
        (folder / "app.ini").write_text(SETTINGS.format(user=user, folder=folder, port=port))
        self._gitea = [shutil.copy(program, folder), "-c", str(folder / "app.ini")]
        self._as_its_user = ["env", "-i", f"USER={user}", f"HOME={folder}/home", "PATH=/usr/bin:/bin"]
        if is_root:
            subprocess.run(["chown", "-R", user, folder], check=True)
            self._as_its_user[:0] = ["setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups"]

    @classmethod
    @contextmanager
    def started(cls, program):
        with tempfile.TemporaryDirectory(prefix="gitea-") as folder, tempfile.TemporaryFile() as log:
            server = cls(Path(folder), program)
            server.admin("migrate")
            web = subprocess.Popen([*server._as_its_user, *server._gitea, "web"], cwd=folder, stdout=log)
            try:
                eventually(lambda: User(server, "").api("GET", "/version"), "Gitea to start")
                yield server
            finally:
                web.terminate()
                web.wait()

    def run(self, *command, cwd=None):
        """As the user that Gitea runs as."""
        how = {"cwd": cwd or self.folder, "capture_output": True, "text": True}
        return subprocess.run([*self._as_its_user, *command], **how)

    def admin(self, *words):
        done = self.run(*self._gitea, *words)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def add_user(self, name):
        who = ("--username", name, "--password", PASSWORD, "--email", f"{name}@example.com")
        self.admin("admin", "user", "create", *who, "--must-change-password=false")
        made = self.admin("admin", "user", "generate-access-token", "-u", name, "--scopes", "all", "--raw")
        return User(self, name, made.split()[-1])

    def queued_runs(self, repository_id):
        with closing(sqlite3.connect(f"file:{self.folder}/gitea.db?mode=ro", uri=True, timeout=30)) as base:
            columns = "id, ref, commit_sha, trigger_event, event_payload"
            rows = base.execute(
                f"select {columns} from action_run where repo_id = ? order by id", [repository_id]
            )
            return [(*row[:4], json.loads(row[4])) for row in rows]


class User:
    def __init__(self, server, name, token=""):
        self.server, self.name, self.token = server, name, token
        self._browser = build_opener(ProxyHandler({}), HTTPCookieProcessor())
        self._is_signed_in = False

    def remote(self, project):
        return self.server.url.replace("//", f"//{self.name}:{self.token}@") + f"/{project}.git"

    def api(self, method, path, **body):
        headers = {"Content-Type": "application/json"}
        headers |= {"Authorization": f"token {self.token}"} if self.token else {}
        data = json.dumps(body).encode() if method != "GET" else None
        request = Request(f"{self.server.url}/api/v1{path}", data, headers, method=method)
        return json.loads(_answer(build_opener(ProxyHandler({})), request) or "true")

    def page(self, path, **form):
        """Gets a page of the web site, or posts its form."""
        if not self._is_signed_in:
            self._is_signed_in = True
            self.page("/user/login", user_name=self.name, password=PASSWORD)
        if form:
            with suppress(TypeError):  # newer versions have no such token
                form["_csrf"] = re.search(r"csrfToken: '(.+?)'", self.page("/explore/repos"))[1]
        return _answer(self._browser, Request(self.server.url + path, urlencode(form).encode() or None))


def _answer(opener, request):
    try:
        with opener.open(request, timeout=60) as answer:
            return answer.read().decode()
    except HTTPError as error:
        with error:
            raise Refusal(f"{error.code} for {request.full_url}: {error.read()[:300]}") from None
