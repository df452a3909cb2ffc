import os
import sysconfig

import pytest

pytest.register_assert_rewrite("harness", "model")

from harness import ROOT, Repo  # noqa: E402


@pytest.fixture(autouse=True)
def sealed(monkeypatch, tmp_path_factory):
    """Keeps the user's home, git settings, agent and CI service out of every test."""
    for name in list(os.environ):
        if name.startswith(
            ("GIT", "CI_", "HANDOVER", "XDG_", "PRE_COMMIT", "CLAUDE", "CODEX", "GEMINI", "CURSOR")
        ):
            monkeypatch.delenv(name)
    for name in ("CI", "NO_COLOR", "EDITOR", "VISUAL", "PYTHONDONTWRITEBYTECODE"):
        monkeypatch.delenv(name, raising=False)
    home = tmp_path_factory.mktemp("home")
    (home / ".gitconfig").write_text(
        "[user]\nname = Tester\nemail = tester@example.com\n[init]\ndefaultBranch = main\n"
        '[gc]\nauto = 0\n[maintenance]\nauto = false\n[protocol "file"]\nallow = always\n'
    )
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("TZ", "UTC")
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"])
    return home


@pytest.fixture
def plain(tmp_path):
    """An empty repository that has never heard of handover."""
    return Repo.create(tmp_path / "repo")


@pytest.fixture
def repo(plain):
    """Hooks installed, and the configuration committed."""
    return plain.adopt()


@pytest.fixture
def source(tmp_path):
    """The project as it is on disk, as a repository of its own."""
    copy = Repo.create(tmp_path / "source")
    copy.git("--work-tree", str(ROOT), "add", "-A")
    copy.commit().ok()
    copy.git("checkout", "-q", ".")
    return copy


@pytest.fixture
def server(repo):
    """A bare repository that `repo` has pushed to as origin. It has no hook yet."""
    bare = Repo.create(repo.path.parent / "server.git", "--bare")
    repo.git("remote", "add", "origin", str(bare.path))
    repo.git("push", "-q", "-u", "origin", "main")
    return bare


@pytest.fixture
def notes(repo):
    """Notes turned on, and that committed."""
    repo.note("init")
    repo.commit_all().ok()
    return repo
