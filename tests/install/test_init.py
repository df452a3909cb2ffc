"""`init`'s settings, and its trial of the rules on earlier commits."""

import pytest
from harness import message, slow

CONFIG = ".handover.yaml"


def commit_as_printed(repo, result):
    repo.paste(result.stdout.splitlines()[-1])
    assert repo.git("status", "--porcelain") == ""
    assert repo.errors("HEAD") == []


@pytest.mark.slow
def test_a_flag_changes_a_committed_configuration_and_prints_the_commit_until_it_is_made(repo):
    saved = b"# Ours.\r\nlanes: [work]  # few\r\npull_requests: false  # so far\r\n"
    repo.configure(saved)

    first, again = (
        repo.handover("init", "--pull-requests").ok(),
        repo.handover("init", "--pull-requests").ok(),
    )

    assert (repo.path / CONFIG).read_bytes() == saved.replace(b"false", b"true")
    assert first.stdout.splitlines()[-1] == again.stdout.splitlines()[-1]
    commit_as_printed(repo, again)
    assert "git commit" not in repo.handover("init", "--pull-requests").ok().stdout


def test_the_threads_style_asks_only_for_good_keys_and_squashed_fixups(repo):
    repo.configure("lanes: [work]\nrules:\n  missing-body: warning\n")

    commit_as_printed(repo, repo.handover("init", "--style", "threads").ok())

    assert repo.commit(f"Any {'long ' * 20}subject\n\nThread: a").ok().output == ""
    assert repo.commit("other: lane\n\nThread: a").ok().output == ""
    assert repo.commit("No thread").refused_by == ["missing-thread"]
    assert repo.commit("Bad key\n\nThread: a b").refused_by == ["bad-key"]
    repo.commit("fixup! other: lane").ok()
    assert repo.errors("HEAD") == ["unsquashed"]


@pytest.mark.parametrize(
    "flags", ["--pull-requests --style threads", *slow("", "--pull-requests", "--style threads")]
)
@pytest.mark.parametrize("saved", ["subject_pattern: '[A-Z]+-[0-9]+ .+'\n", *slow("", "lanes: [work]\n")])
def test_the_printed_commits_pass_under_every_setting(plain, flags, saved):
    if saved:
        plain.write(CONFIG, saved)

    commit_as_printed(plain, plain.handover("init", *flags.split()).ok())

    if flags != "--pull-requests --style threads":
        commit_as_printed(plain, plain.handover("init", "--pull-requests", "--style", "threads").ok())


def test_a_broken_configuration_is_reported_and_left_alone(repo):
    repo.write(CONFIG, "format: 1\nlanes: [\n")

    result = repo.handover("init", "--pull-requests")

    assert result.code == 2 and "not valid YAML" in result.output
    assert repo.read(CONFIG) == "format: 1\nlanes: [\n"


@pytest.mark.slow
def test_a_configuration_that_a_sparse_checkout_leaves_out(repo):
    repo.git("sparse-checkout", "set", "--no-cone", "/src")

    repo.paste(repo.handover("init", "--pull-requests").hint)

    repo.handover("init", "--pull-requests").ok()
    assert "default_branch: main\npull_requests: true\n" in repo.read(CONFIG)


def test_plain_init_tells_refusals_for_shape_from_those_for_a_missing_thread(plain):
    subjects = ["Too old"] * 5 + ["work: fine\n\nWhy."] * 194 + ["Fix it", "Fix it\n\nWhy.", "work: no body"]
    commits = [("Tester", text) for text in (*subjects, message(), 'Revert "Fix it"')]
    stream = "".join(
        f"commit refs/heads/main\ncommitter {name} <a@example.com> {time} +0000\ndata {len(text)}\n{text}\n"
        for time, (name, text) in enumerate([*commits, ("dependabot[bot]", "Bump it")], 1)
    )
    plain.git("fast-import", "--quiet", stdin=stream)

    said = plain.handover("init").ok().stdout

    assert "refused 197 of the last 200 commits" in said
    assert "3 for the message's shape (missing-body 2, subject-shape 2)" in said
    assert "194 only for lacking a `Thread:` line" in said
    assert "--style threads" in said and "subject_pattern" in said
    assert "refused" not in plain.handover("init", "--style", "threads").ok().stdout
    assert "--style threads" not in plain.handover("init").ok().stdout


def test_a_first_adoption_asks_nobody_to_upgrade(plain):
    assert "upgrade" not in plain.handover("init", "--pull-requests").ok().stdout
