"""Surroundings in which a gate could pass what it never judged, or `doctor` could miss that."""

import os
import re
import shutil
import sys
import sysconfig
from pathlib import Path

import pytest
from harness import ROOT, Repo, need, slow


@pytest.fixture
def only_git(tmp_path):
    """A PATH with git, and no `sh` or `cat`."""
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/git").symlink_to(shutil.which("git"))
    return str(tmp_path / "bin")


def off(repo, **options):
    return {
        gate["name"]: gate["fix"] for gate in repo.json("doctor", **options)["gates"] if not gate["fires"]
    }


@pytest.mark.parametrize("has_own_hook", [True, *slow(False)])
def test_pre_push_needs_no_program_but_git(repo, server, only_git, has_own_hook):
    if has_own_hook:
        repo.write(".git/hooks/pre-push", '#!/bin/sh\nread -r ref _; echo "$ref $PATH"\n').chmod(0o755)
        repo.handover("install").ok()
    repo.commit("No shape", verify=False)

    pushed = repo.run("git", "push", env={"PATH": only_git})

    assert "subject-shape" in pushed.refused_by
    assert bool(re.search(f"refs/heads/main .*{re.escape(only_git)}\n", pushed.output)) == has_own_hook


def test_doctor_needs_no_shell_on_path(repo, only_git):
    assert off(repo, env={"PATH": only_git + os.pathsep + sysconfig.get_path("scripts")}) == {}


def point_the_hooks_at(repo, script):
    tool = repo.write("../elsewhere/handover-hook", f"{script}\n")
    tool.chmod(0o755)
    for hook in (repo.path / ".git/hooks").iterdir():
        hook.write_text(re.sub(r"(?m)^tool=.*", f"tool={tool}", hook.read_text()))
    return tool


@pytest.mark.parametrize(
    ("script", "noise"),
    [
        ("#!/gone/python -E", ""),
        *slow(
            ("#!/bin/sh\nexec /gone/python 2>/dev/null", ""),
            # As after an upgrade of Python, which leaves the packages behind.
            ("#!/bin/sh\necho No module >&2; exit 1", "No module\n"),
        ),
    ],
)
def test_a_copy_on_path_serves_when_the_hooks_python_is_gone(repo, script, noise):
    env = {"PATH": f"{point_the_hooks_at(repo, script).parent}{os.pathsep}{os.environ['PATH']}"}

    assert repo.commit(env=env).ok().output == noise
    assert repo.commit("No shape", env=env).output.count("error[subject-shape]") == 1


@pytest.mark.slow
def test_a_copy_that_starts_by_way_of_env_is_not_taken_for_broken(repo, only_git):
    point_the_hooks_at(repo, f"#!/usr/bin/env {sys.executable}\nfrom handover.hook import main\nmain()")

    assert "subject-shape" in repo.commit("No shape", env={"PATH": only_git}).refused_by


@pytest.fixture
def jj():
    return need(shutil.which("jj", path=f"{ROOT}/.tools/bin{os.pathsep}{os.environ['PATH']}"), "jj")


@pytest.mark.slow
def test_doctor_says_that_jj_runs_no_hooks(repo, jj):
    repo.run(jj, "git", "init", "--colocate").ok()
    repo.run(jj, "commit", "-m", "No shape").ok()
    assert repo.git("log", "-1", "--format=%s") == "No shape"

    [(name, fix)] = off(repo).items()

    assert name == "jj"
    repo.paste(f"{fix} --source git+https://example.com/handover")
    assert "only the CI job judges" in repo.handover("doctor").ok().stdout


@pytest.mark.any_git
@pytest.mark.slow
def test_doctor_follows_a_gitlab_job_into_its_own_file(repo):
    (repo.path / ".jj").mkdir()
    repo.write(".gitlab-ci.yml", "build:\n  script: [make]\n")
    repo.paste(f"{off(repo)['jj']} --source git+https://example.com/handover")

    lines = off(repo)["ci"].partition("\n")[2]
    repo.write(".gitlab-ci.yml", f"{repo.read('.gitlab-ci.yml')}{lines}\n")

    assert off(repo) == {}
    repo.edit(".gitlab-ci.yml", "handover.yml", "*.yml")
    assert off(repo) == {}
    repo.edit(".gitlab/handover.yml", 'GIT_DEPTH: "0"', 'GIT_DEPTH: "5"')
    assert "GIT_DEPTH" in off(repo)["ci"]


@pytest.mark.slow
def test_a_repository_that_jj_hides_from_git(tmp_path, jj):
    repo = Repo(tmp_path)
    repo.run(jj, "git", "init", "--no-colocate").ok()
    repo.run(jj, "commit", "-m", "Made by jj").ok()

    repo.paste(repo.handover("init").hint, env={"PATH": f"{Path(jj).parent}{os.pathsep}{os.environ['PATH']}"})

    repo.handover("init").ok()
    assert repo.git("log", "-1", "--format=%s") == "Made by jj"


@pytest.mark.parametrize(
    ("file", "rule"),
    [
        (".gitignore", "docs/"),
        *slow((".git/info/exclude", "notes"), ("docs/.gitignore", "*"), ("docs/notes/.gitignore", "*.md")),
    ],
)
def test_doctor_finds_notes_that_git_ignores(repo, file, rule):
    repo.configure("memory: {directory: docs/notes}\n")
    repo.write(".gitignore", "secret.txt")
    assert off(repo) == {}
    repo.write(file, f"secret.txt\n{rule}")
    assert repo.handover("note", "add", "port", "-m", "A port.").hint == off(repo)["notes"]
    others = [repo.write(f"docs/{name}", "") for name in ("secret.txt", "notes/secret.txt", "other.txt")]
    ignored = repo.git("check-ignore", *others)

    repo.paste(off(repo)["notes"], cwd="docs")

    assert off(repo) == {}
    repo.add_note("port")
    assert "docs/notes/fact_port.md" in repo.git("add", "--dry-run", ".")
    assert repo.git("check-ignore", *others) == ignored
