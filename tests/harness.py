"""Real repositories, driven through the installed scripts."""

import json
import os
import re
import shutil
import subprocess
import sysconfig
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator
from referencing import Registry, Resource

ROOT = Path(__file__).parent.parent
GIT_SETTINGS = (
    "[user]\nname = Tester\nemail = tester@example.com\n[init]\ndefaultBranch = main\n"
    '[gc]\nauto = 0\n[maintenance]\nauto = false\n[protocol "file"]\nallow = always\n'
)
GIT_3 = (
    "[init]\ndefaultObjectFormat = sha256\ndefaultRefFormat = reftable\n[safe]\nbareRepository = explicit\n"
)
GROUPS = ("transcript", "note")
NO_HOOKS = {"GIT_CONFIG_PARAMETERS": "'core.hooksPath=/dev/null'"}


@dataclass
class Result:
    code: int
    stdout: str
    stderr: str

    @property
    def output(self):
        return self.stdout + self.stderr

    @property
    def refused_by(self):
        return sorted(set(re.findall(r"error\[([a-z-]+)\]", self.output))) if self.code else []

    @property
    def warned_by(self):
        return sorted(set(re.findall(r"warning\[([a-z-]+)\]", self.output)))

    @property
    def hint(self):
        return re.search(r"hint: (?:[a-z ]+: +)?(.*)", self.output)[1]

    def ok(self):
        assert self.code == 0, self.output
        return self


def message(threads="none", subject="work: do a thing"):
    return f"{subject}\n\nBecause it was needed.\n\nThread: {threads}\n"


def handover_text(follows=(), open=None, closed=None, **fields):
    lines = ["---", f"follows: [{', '.join(follows)}]", *(f"{k}: {v}" for k, v in fields.items()), "---"]
    lines += ["# By hand", "", "## Open threads", ""]
    lines += [f"- `{key}`{text if text[0] == ' ' else ': ' + text}" for key, text in (open or {}).items()]
    lines += ["", "## Closed threads", ""]
    lines += [f"- `{key}` (2026-01-05): {text}" for key, text in (closed or {}).items()]
    return "\n".join(lines) + "\n"


def _strict(schema):
    """The published schemas leave room for new fields; the tests don't, so that none goes unlisted."""
    if isinstance(schema, list):
        return [_strict(part) for part in schema]
    if not isinstance(schema, dict):
        return schema
    closed = (
        {"additionalProperties": False} if schema.get("type") == "object" and "properties" in schema else {}
    )
    return closed | {name: _strict(part) for name, part in schema.items()}


@cache
def _schemas():
    paths = (ROOT / "schemas").iterdir()
    return Registry().with_resources(
        (path.name, Resource.from_contents(_strict(json.loads(path.read_text())))) for path in paths
    )


@cache
def validator(name):
    return Draft202012Validator(_schemas().contents(f"{name}.schema.json"), registry=_schemas())


class Repo:
    # Set for the whole run by conftest.py.
    preloaded = None
    # Whether `work` and `hand_over` pass through git's hooks. The `quick_setup` fixture turns it off.
    gated = True

    def __init__(self, path):
        self.path = Path(path)

    @classmethod
    def create(cls, path, *options):
        Path(path).mkdir(parents=True)
        repo = cls(path)
        repo.git("init", "-q", *options)
        return repo

    def copy(self, path):
        """A copy of every file, hooks and all. It is far quicker than making the same again."""
        other = Repo(shutil.copytree(self.path, path, symlinks=True, dirs_exist_ok=True))
        other.git("update-index", "-q", "--refresh")
        return other

    def adopt(self):
        self.handover("init").ok()
        self.commit_all().ok()
        return self

    def clone(self, name, *options, install=True):
        other = Repo(self.path.parent / name)
        self.git("clone", "-q", *options, self.path.as_uri(), str(other.path))
        if install:
            other.handover("install").ok()
        return other

    def run(self, *command, stdin="", env=None, cwd="", preloaded=False):
        """`run("handover", ...)` starts the installed script for real; `handover(...)` is the quick way."""
        if command[0] == "git" and (self.path / "objects").is_dir() and "explicit" in GIT_SETTINGS:
            env = {"GIT_DIR": str(self.path)} | (env or {})
        how = {
            "cwd": self.path / cwd,
            "input": stdin if isinstance(stdin, bytes) else stdin.encode(),
            "env": os.environ | (env or {}),
            "timeout": 300,
        }
        done = preloaded and self.preloaded and self.preloaded.run(command, **how)
        done = done or subprocess.run(command, capture_output=True, **how)
        result = Result(
            done.returncode, done.stdout.decode(errors="replace"), done.stderr.decode(errors="replace")
        )
        assert "Traceback" not in result.stderr, result.stderr
        return result

    def git(self, *words, **options):
        return self.run("git", *words, **options).ok().stdout.strip()

    def handover(self, *words, **options):
        return self.run("handover", *map(str, words), **{"preloaded": True} | options)

    def paste(self, command, **options):
        return self.run("sh", "-c", command, **options).ok()

    def json(self, *words, **options):
        """A command's JSON, held to its schema."""
        result = self.handover(*words, "--json", **options)
        data = json.loads(result.stdout)
        name = "-".join(words[:2]) if words[0] in GROUPS else words[0]
        name += "-output" * (name == "changes")
        refusal = result.code == 1 and data.keys() == {"format", "ok", "findings"}
        validator("error" if result.code == 2 else "refusal" if refusal else name).validate(data)
        return data

    def errors(self, *words, **options):
        findings = self.json("check", *words, **options)["findings"]
        return sorted({finding["rule"] for finding in findings if finding["severity"] == "error"})

    def states(self):
        return {thread["key"]: thread["state"] for thread in self.json("threads", "--all")["threads"]}

    def texts(self):
        return {thread["key"]: thread["text"] for thread in self.json("status")["open"]}

    @property
    def head(self):
        return self.git("rev-parse", "HEAD")

    def write(self, name, content):
        path = self.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def read(self, name):
        return (self.path / name).read_text(encoding="utf-8")

    def edit(self, path, old, new):
        text = self.read(path)
        assert old in text
        self.write(path, text.replace(old, new))

    def configure(self, text):
        self.write(".handover.yaml", text)
        self.commit_all(verify=False).ok()

    def join_manually(self):
        self.configure(self.read(".handover.yaml") + "joins: manual\n")

    def commit(self, text=None, *options, verify=True, env=None):
        skip = () if verify else ("--no-verify",)
        words = ("git", "commit", "-q", "--allow-empty", "-F", "-", *skip, *options)
        return self.run(*words, stdin=message() if text is None else text, env=env)

    def commit_all(self, text=None, *options, **more):
        self.git("add", "-A")
        return self.commit(text, *options, **more)

    def work(self, threads, subject="work: do a thing", *, file=None, **more):
        """Commits a change to one file, and nothing else."""
        name = file or f"work-{os.urandom(4).hex()}.txt"
        self.write(name, os.urandom(4).hex() + "\n")
        self.git("add", name)
        self.commit(message(threads, subject), **{"verify": self.gated} | more).ok()
        return self.head

    def hand_over(self, *more, commit=True, **verbs):
        flags = [f"--{verb}={key}={text}" for verb, threads in verbs.items() for key, text in threads.items()]
        result = self.handover(
            "new", *flags, *more, *["--commit"] * commit, env={} if self.gated else NO_HOOKS
        )
        return Path(result.ok().stdout.strip()).stem

    def write_handover(self, name="by-hand", **content):
        self.write(f"handovers/{name}.md", handover_text(**content))
        return name

    @property
    def records(self):
        """The repository that has the handovers: this one, unless the project is private."""
        gate = self.json("doctor")["gates"][0]
        return Repo((self.path / gate["detail"].partition(",")[0]).parent)

    def file_of(self, name):
        [path] = (self if (self.path / ".handover.yaml").exists() else self.records).path.rglob(f"{name}.md")
        return path

    def note(self, *words, **options):
        return self.handover("note", *words, **options).ok().stdout.strip()

    def add_note(self, slug, description="A fact.", *flags, type="fact"):
        return self.note("add", slug, "--type", type, "-m", description, *flags)

    def slugs(self, *flags):
        return [note["slug"] for note in self.json("note", "list", *flags)["notes"]]

    def switch(self, *words):
        self.git("switch", "-q", *words)


def seal(monkeypatch, home):
    """Keeps the user's home, git settings, agent and CI service out."""
    for name in list(os.environ):
        if name.startswith(
            (
                "GIT",
                "CI_",
                "HANDOVER",
                "XDG_",
                "PRE_COMMIT",
                "CLAUDE",
                "CODEX",
                "GEMINI",
                "CURSOR",
                "COPILOT",
                "OPENCODE",
            )
        ):
            monkeypatch.delenv(name)
    for name in ("CI", "NO_COLOR", "EDITOR", "VISUAL", "PYTHONDONTWRITEBYTECODE"):
        monkeypatch.delenv(name, raising=False)
    (home / ".gitconfig").write_text(GIT_SETTINGS)
    # The last two are where Windows has the home and the user's data.
    for name in ("HOME", "USERPROFILE", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
        monkeypatch.setenv(name, str(home))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("TZ", "UTC")
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"])
    return home


def slow(*cases):
    """Cases of a parametrised test that are left to `make test-all`."""
    return [
        pytest.param(*case if isinstance(case, tuple) else [case], marks=pytest.mark.slow) for case in cases
    ]


def need(found, what):
    """Skips the test where a program is missing, except in CI, which installs them all."""
    if not found:
        (pytest.fail if os.environ.get("REQUIRE_TOOLS") else pytest.skip)(f"needs {what}")
    return found


def node_module(name):
    path = ROOT / ".tools/node_modules" / name
    return need(path.exists() and path, f"{name}, which .ci/run installs")
