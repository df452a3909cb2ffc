"""What is particular to each forge: its job's file, its links and its server's hooks."""

import pytest

from handover.forges.shared.links import links_for

SOURCE = ("--source", "git+https://example.com/h.git@v1")


@pytest.mark.parametrize(
    ("remote", "commit", "request_page"),
    [
        ("git@github.com:o/r.git", "https://github.com/o/r/commit/c", "https://github.com/o/r/pull/7"),
        (
            "https://me:p@ss@github.com/o/r/",
            "https://github.com/o/r/commit/c",
            "https://github.com/o/r/pull/7",
        ),
        ("ssh://git@gitlab.com:22/g/s/r.git", "https://gitlab.com/g/s/r/-/commit/c", "/-/merge_requests/7"),
        ("http://t@gitea.lan:3000/o/r?token=t", "http://gitea.lan:3000/o/r/commit/c", "/o/r/pulls/7"),
    ],
)
def test_links_hold_nothing_of_the_url_but_the_project(tmp_path, remote, commit, request_page):
    links = links_for(remote, tmp_path)

    assert (links.commit("c"), links.request(7).endswith(request_page)) == (commit, True)


@pytest.mark.parametrize(
    "remote",
    ["", "/srv/r.git", "https://example.com/o/r", "https://me:pa/ss@github.com/o/r", 'git@github.com:"><b'],
)
def test_an_unknown_or_unclear_remote_gets_no_links(tmp_path, remote):
    assert links_for(remote, tmp_path) is None


def test_the_report_knows_a_host_of_your_own_by_its_job(repo):
    repo.git("remote", "add", "origin", "https://me:secret@git.example.com/o/r.git")
    work = repo.work("a", "work: do it (#7)")
    assert "example.com" not in repo.handover("report", "-o", "-").stdout

    repo.handover("init", "--ci", "gitea", *SOURCE).ok()

    page = repo.handover("report", "-o", "-").stdout
    assert all(f'href="https://git.example.com/o/r/{path}"' in page for path in (f"commit/{work}", "pulls/7"))
    assert "secret" not in page


@pytest.mark.parametrize(
    ("theirs", "ours"), [("README.md", ".gitea"), (".github/workflows/test.yml", ".github")]
)
def test_giteas_job_hides_no_workflow_that_is_there(repo, theirs, ours):
    repo.write(theirs, "")

    repo.handover("init", "--ci", "gitea", *SOURCE).ok()

    assert "merge_group" not in repo.read(f"{ours}/workflows/handover.yml")
    assert [g["detail"] for g in repo.json("doctor")["gates"] if g["name"] == "ci"] == [
        f"{ours}/workflows/handover.yml"
    ]


def test_init_names_gitlabs_squash_template(repo):
    assert "%{all_commits}" in repo.handover("init", "--ci", "gitlab", *SOURCE).ok().stdout
