import os
import sysconfig

import pytest

pytest.register_assert_rewrite("harness", "model")

import preloaded  # noqa: E402
from harness import ROOT, Repo  # noqa: E402


def seal(monkeypatch, home):
    """Keeps the user's home, git settings, agent and CI service out."""
    for name in list(os.environ):
        if name.startswith(
            ("GIT", "CI_", "HANDOVER", "XDG_", "PRE_COMMIT", "CLAUDE", "CODEX", "GEMINI", "CURSOR")
        ):
            monkeypatch.delenv(name)
    for name in ("CI", "NO_COLOR", "EDITOR", "VISUAL", "PYTHONDONTWRITEBYTECODE"):
        monkeypatch.delenv(name, raising=False)
    (home / ".gitconfig").write_text(
        "[user]\nname = Tester\nemail = tester@example.com\n[init]\ndefaultBranch = main\n"
        '[gc]\nauto = 0\n[maintenance]\nauto = false\n[protocol "file"]\nallow = always\n'
    )
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("TZ", "UTC")
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"])
    return home


@pytest.fixture(scope="session", autouse=True)
def sealed_run(tmp_path_factory):
    """The surroundings of what tests share: the templates and the preloaded command line."""
    with pytest.MonkeyPatch.context() as monkeypatch:
        seal(monkeypatch, tmp_path_factory.mktemp("home"))
        with preloaded.started() as Repo.preloaded:
            yield


@pytest.fixture(autouse=True)
def sealed(monkeypatch, tmp_path_factory):
    """A home of the test's own."""
    return seal(monkeypatch, tmp_path_factory.mktemp("home"))


@pytest.fixture(scope="session")
def repo_template(tmp_path_factory):
    return Repo.create(tmp_path_factory.mktemp("template") / "repo").adopt()


@pytest.fixture
def plain(tmp_path):
    """An empty repository that has never heard of handover."""
    return Repo.create(tmp_path / "repo")


@pytest.fixture
def repo(plain, repo_template):
    """Hooks installed, and the configuration committed."""
    repo_template.copy(plain.path)
    return plain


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
    repo.git("push", "-q", "-u", "--no-verify", "origin", "main")
    return bare


@pytest.fixture
def notes(repo):
    """Notes turned on, and that committed."""
    repo.note("init")
    repo.commit_all(verify=False).ok()
    return repo
