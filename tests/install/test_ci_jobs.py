"""What `init --ci` writes, what that installs, and what a second run does to it."""

import pytest
import yaml
from harness import Repo, node_module, slow

from handover.base.errors import CannotJudge
from handover.install import ci_source
from handover.install.ci_jobs import write_job

GOOD = "git+https://example.com/you/handover.git@v2"
WORKFLOW, MAIN, PART = ".github/workflows/handover.yml", ".gitlab-ci.yml", ".gitlab/handover.yml"
PIPELINE = "test: {script: [make]}\n"
PLACES = [("github", WORKFLOW), ("gitlab", MAIN), ("gitlab", PART)]


@pytest.fixture
def folder(tmp_path):
    return Repo(tmp_path)


def write(folder, service, given=None):
    return "\n".join(write_job(str(folder.path), service, ci_source.choose(given), "main").remarks)


def installed_from(monkeypatch, origin):
    monkeypatch.setattr(ci_source.source, "origin", lambda: origin)


@pytest.mark.parametrize(
    ("given", "for_pip"),
    [
        ("https://example.com/you/handover", "git+https://example.com/you/handover"),
        ("https://example.com/you/handover.git@v2", GOOD),
        ("git@example.com:you/handover.git@v2", GOOD),
        ("handover @ https://example.com/you/handover.git@v2", f"handover @ {GOOD}"),
        (GOOD, None),
        ("https://example.com/handover-1-py3-none-any.whl#sha256=00", None),
        ("https://example.com/you/handover/archive/v2.tar.gz", None),
        ("https://example.com/repos/you/handover/tarball/v2", None),
        ("./vendor/handover", None),
    ],
)
def test_a_source_is_written_as_pip_needs_it(folder, given, for_pip):
    folder.write("vendor/handover/pyproject.toml", "")

    said = write(folder, "gitlab", given)

    assert yaml.safe_load(folder.read(MAIN))["handover"]["variables"]["HANDOVER_SOURCE"] == (for_pip or given)
    assert said == f"wrote {MAIN}; the job installs {for_pip or given}"


@pytest.mark.parametrize(
    "given",
    [
        "../handover",
        "./missing",
        "~/handover",
        "/opt/handover",
        "C:\\handover",
        "file:///opt/handover",
        "git+file:///opt/handover@v2",
        "ssh://git@example.com/you/handover",
        "example.com/you/handover",
    ],
)
def test_a_source_that_a_runner_cannot_reach_is_remarked_on(folder, given):
    assert "CI may fail to install it" in write(folder, "github", given)


@pytest.mark.parametrize("given", ["handover", "handover==1", "--index-url=a/b", "$HOME/handover"])
def test_the_job_never_installs_by_name(given):
    with pytest.raises(CannotJudge):
        ci_source.choose(given)


@pytest.mark.parametrize(
    "remote",
    [
        "https://me:secret@example.com/you/handover.git",
        "git@example.com:you/handover.git",
        "ssh://git@example.com:2222/you/handover.git",
    ],
)
def test_a_copy_from_a_clone_is_installed_from_where_that_was_cloned(tmp_path, monkeypatch, remote):
    clone = Repo.create(tmp_path / "my clone")
    clone.commit().ok()
    clone.git("remote", "add", "origin", remote)
    installed_from(monkeypatch, clone.path.as_uri())
    assert ci_source.choose(None).requirement == clone.path.as_uri(), "its origin lacks the commit"

    clone.git("update-ref", "refs/remotes/origin/main", "HEAD")

    assert ci_source.choose(None).requirement == f"git+https://example.com/you/handover.git@{clone.head}"


@pytest.mark.parametrize(("service", "path"), PLACES)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_our_unedited_file_takes_a_new_source_and_then_keeps_it(folder, monkeypatch, service, path, line_end):
    installed_from(monkeypatch, "file:///opt/handover")
    if path == PART:
        folder.write(MAIN, PIPELINE)
    write(folder, service)
    folder.write(path, folder.read(path).replace("\n", line_end))

    assert f"updated {path}" in write(folder, service, GOOD)
    assert f"{path} is up to date" in write(folder, service)
    assert GOOD in folder.read(path) and "file:" not in folder.read(path)


@pytest.mark.parametrize(("service", "path"), PLACES)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_an_edited_file_gets_only_its_source_changed(folder, service, path, line_end):
    if path == PART:
        folder.write(MAIN, PIPELINE)
    write(folder, service, "/opt/handover")
    file = folder.write(path, folder.read(path).replace("3.13", "3.12").replace("\n", line_end))
    edited = file.read_bytes()

    assert "changed only the source" in write(folder, service, GOOD)
    assert file.read_bytes() == edited.replace(b"/opt/handover", GOOD.encode())


@pytest.mark.parametrize(
    ("pipeline", "advice"),
    [
        (PIPELINE, f"\ninclude:\n  - local: {PART}"),
        (f"# - local: {PART}\n", f"\ninclude:\n  - local: {PART}"),
        ("include:\n  - local: other.yml\n", f"list in {MAIN}:\n  - local: {PART}"),
        (f"include: {PART}\n", GOOD),
    ],
)
def test_a_pipeline_is_left_alone_and_the_line_to_add_is_printed(folder, pipeline, advice):
    folder.write(MAIN, pipeline)

    assert write(folder, "gitlab", GOOD).endswith(advice)
    assert folder.read(MAIN) == pipeline


@pytest.mark.parametrize(
    ("start", "service"), [("plain", "github"), *slow(("repo", "github"), ("repo", "gitlab"))]
)
def test_the_printed_commit_holds_the_job(request, start, service):
    repo = request.getfixturevalue(start)
    if service == "gitlab":
        repo.write(MAIN, f"include: {PART}\n")
    words = ("init", "--ci", service, "--source", GOOD)

    repo.paste(repo.handover(*words).ok().stdout.splitlines()[-1])

    assert repo.git("status", "--porcelain") == ""
    assert "git commit" not in repo.handover(*words).ok().stdout


@pytest.mark.slow
@pytest.mark.any_git
def test_prettier_leaves_the_jobs_as_they_are(folder):
    for service in ("github", "gitlab"):
        write(folder, service, GOOD)
    folder.write("other/.gitlab-ci.yml", PIPELINE)
    write(Repo(folder.path / "other"), "gitlab", GOOD)

    folder.run(str(node_module(".bin/prettier")), "--check", WORKFLOW, MAIN, f"other/{PART}").ok()
