import os
import tempfile
from contextlib import nullcontext

import pytest
from hypothesis import HealthCheck, settings
from hypothesis.configuration import set_hypothesis_home_dir

pytest.register_assert_rewrite("conservation", "harness", "model", "real_forge")

import harness  # noqa: E402
import preloaded  # noqa: E402
from harness import ROOT, Repo, seal  # noqa: E402
from release import FIRST, LATEST, SECOND, Image, Release  # noqa: E402


def pytest_addoption(parser):
    parser.addoption(
        "--thorough",
        action="store_true",
        help="start every command for real, run hooks on set-up commits, and try more examples",
    )
    parser.addoption("--git-3", action="store_true", help="turn on the defaults that are planned for git 3.0")
    parser.addoption("--without-git", action="store_true", help="skip each test that starts git or a shell")


def pytest_configure(config):
    if config.getoption("git_3"):
        harness.GIT_SETTINGS += harness.GIT_3
    if config.getoption("without_git"):
        config.pluginmanager.import_plugin("without_git")
    settings.register_profile(
        "repeatable",
        max_examples=1500 if config.getoption("thorough") else 200,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=[HealthCheck.too_slow],
    )
    settings.load_profile("repeatable")
    # Hypothesis would leave its own caches in the work tree.
    folder = tempfile.TemporaryDirectory()
    config.add_cleanup(folder.cleanup)
    set_hypothesis_home_dir(folder.name)


def pytest_generate_tests(metafunc):
    if metafunc.definition.get_closest_marker("both_kinds"):
        private = pytest.param("private", marks=[pytest.mark.slow, pytest.mark.any_git])
        metafunc.parametrize("repo", ["ordinary", private], indirect=True)


@pytest.fixture(scope="session", autouse=True)
def sealed_run(tmp_path_factory, pytestconfig):
    """The surroundings of what tests share: the templates and the preloaded command line."""
    with pytest.MonkeyPatch.context() as monkeypatch:
        seal(monkeypatch, tmp_path_factory.mktemp("home"))
        preloads = hasattr(os, "fork") and not pytestconfig.getoption("thorough")
        with preloaded.started() if preloads else nullcontext() as Repo.preloaded:
            yield


@pytest.fixture(autouse=True)
def sealed(monkeypatch, tmp_path_factory):
    """A home of the test's own."""
    return seal(monkeypatch, tmp_path_factory.mktemp("home"))


@pytest.fixture(scope="session")
def repo_template(tmp_path_factory):
    return Repo.create(tmp_path_factory.mktemp("template") / "repo").adopt()


@pytest.fixture(scope="session")
def release(tmp_path_factory):
    """The first release: `release.on(repo)` is that repository, driven by it."""
    return Release.install(tmp_path_factory.mktemp("release"), FIRST)


@pytest.fixture(scope="session")
def second_release(tmp_path_factory):
    return Release.install(tmp_path_factory.mktemp("release"), SECOND)


@pytest.fixture(scope="session")
def latest_release(tmp_path_factory):
    return Release.install(tmp_path_factory.mktemp("release"), LATEST)


@pytest.fixture(scope="session")
def image(tmp_path_factory):
    return Image(tmp_path_factory.mktemp("image"))


@pytest.fixture
def quick_setup(monkeypatch, pytestconfig):
    """`work` and `hand_over` skip git's hooks, for tests in which they only set the scene."""
    monkeypatch.setattr(Repo, "gated", pytestconfig.getoption("thorough"))


@pytest.fixture
def plain(tmp_path):
    """An empty repository that has never heard of handover."""
    return Repo.create(tmp_path / "repo")


@pytest.fixture
def repo(plain, repo_template, request):
    """Hooks installed, and the configuration committed. With `both_kinds`, a private project too."""
    if getattr(request, "param", None) == "private":
        return request.getfixturevalue("private")
    repo_template.copy(plain.path)
    return plain


@pytest.fixture
def private(plain):
    """Someone else's repository, with a first commit, as a private project."""
    plain.commit("Begin", "--date=2020-01-01").ok()
    plain.handover("init", "--private").ok()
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


@pytest.fixture
def trusted_by_gemini(monkeypatch):
    monkeypatch.setenv("GEMINI_CLI_TRUST_WORKSPACE", "true")
