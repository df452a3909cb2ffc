"""The releases of `handover`, installed from this repository's own history."""

import json
import os
import site
import sys

from harness import ROOT, Repo, need

FIRST, SECOND, LATEST = "7cb3a19", "7fcf059", "f685f56"


def bare_environment(folder):
    """Makes a virtual environment that borrows this one's libraries, so that installing needs no network."""
    Repo(ROOT).run(sys.executable, "-m", "venv", "--without-pip", str(folder)).ok()
    [packages] = folder.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text("\n".join(site.getsitepackages()))
    return packages


class Image:
    """In place of a CI job's image: a Python with pip and the libraries, and today's wheel to install."""

    def __init__(self, folder):
        bare_environment(folder / "venv")
        Repo(ROOT).run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", str(folder)).ok()
        self.scripts, [self.wheel] = folder / "venv/bin", folder.glob("*.whl")


class Release:
    """`release.on(repo).handover("status")` runs the release where `repo.handover` runs today's code."""

    def __init__(self, scripts):
        self.scripts = scripts

    @classmethod
    def install(cls, folder, commit):
        here, history = Repo(folder), ("git", "-c", "safe.directory=*", "-C", str(ROOT))
        archived = here.run(*history, "archive", "--prefix=source/", "-o", str(folder / "old.tar"), commit)
        need(archived.code == 0, f"commit {commit}, which `git fetch --unshallow` brings")
        here.run("tar", "-xf", "old.tar").ok()
        bare_environment(folder / "venv")
        offline = ("--no-deps", "--no-build-isolation", "--no-index", "--ignore-installed")
        here.run(str(folder / "venv/bin/python"), "-m", "pip", "-q", "install", *offline, "./source").ok()
        return cls(folder / "venv/bin")

    def on(self, repo):
        return _UnderRelease(repo.path, self.scripts)


class _UnderRelease(Repo):
    """The same folder, with the release first on PATH. Git's hooks still call whichever installed them."""

    def __init__(self, path, scripts):
        super().__init__(path)
        self._scripts = scripts

    def run(self, *command, env=None, **options):
        path = {"PATH": f"{self._scripts}{os.pathsep}{os.environ['PATH']}"}
        return super().run(*command, env=path | (env or {}), **options)

    def json(self, *words, **options):
        """Not held to today's schemas, which may ask for more."""
        return json.loads(self.handover(*words, "--json", **options).stdout)


def as_far_as(old, new):
    """`new` without the fields that were added since `old`."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {name: as_far_as(old[name], part) for name, part in new.items() if name in old}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(as_far_as, old, new))
    return new
