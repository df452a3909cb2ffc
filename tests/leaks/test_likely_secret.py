"""A key or a token is refused wherever it would enter, unless a commit has it already."""

import pytest
from ci_events import push_event
from harness import message, slow

TOKEN = "ghp" + "_" + "Zq9token7Kd2" * 3


@pytest.fixture
def job(notes):
    notes.hand_over(open={"job": "Not begun."})
    notes.add_note("port", "A port.")
    notes.commit_all().ok()
    return notes


@pytest.mark.parametrize(
    "words",
    [
        ("update", "job", "--append", TOKEN),
        ("new", "-m", "Title", "-m", TOKEN),
        ("note", "update", "port", "--text", TOKEN),
        ("import", "HANDOFF.md"),
        *(
            pytest.param(words, marks=pytest.mark.slow)
            for words in [
                ("open", "other", "Text.", "--next", TOKEN),
                ("update", "job", "--owner", TOKEN),
                ("open", TOKEN, "Text."),
                ("close", "job", TOKEN),
                ("close", "job", "--into", TOKEN),
                ("new", "--open", f"{TOKEN}=Text."),
                ("note", "add", TOKEN, "-m", "Text."),
                ("note", "update", "port", "--thread", TOKEN),
                ("new", "--open", f"job={TOKEN}", "--commit"),
                ("note", "add", "key", "-m", TOKEN, "--private"),
                ("note", "journal", TOKEN),
            ]
        ),
    ],
    ids=lambda words: " ".join(words[:2])[:12],
)
def test_each_command_refuses_it_masked_and_keeps_no_copy(job, sealed, words):
    source = job.write("HANDOFF.md", f"## Next\n\n- [ ] Rotate {TOKEN}\n")

    result = job.handover(*words)

    assert (result.refused_by, TOKEN[4:] in result.output) == (["likely-secret"], False)
    files = (path for folder in (job.path, sealed) for path in folder.rglob("*") if path.is_file())
    assert [path for path in files if TOKEN.encode() in path.read_bytes()] == [source]


def test_a_looser_shape_warns_once(job):
    assert job.handover("update", "job", "DB_PASS=hunter2x9k").ok().warned_by == ["likely-secret"]
    job.hand_over()

    assert job.handover("new", "--commit").ok().warned_by == []


@pytest.mark.parametrize(("level", "warned"), [("warning", ["likely-secret"]), *slow(("off", []))])
def test_rules_can_lower_it(job, level, warned):
    job.configure(f"rules: {{likely-secret: {level}}}\n")

    assert job.handover("update", "job", TOKEN).ok().warned_by == warned
    job.hand_over()


@pytest.mark.parametrize("place", ["draft", *slow("note")])
def test_the_commit_hook_refuses_one_that_was_typed_into_a_file(job, place):
    path = job.file_of(job.hand_over(commit=False)) if place == "draft" else "memory/fact_port.md"
    job.write(path, f"{job.read(path)}  {TOKEN}\n")

    result = job.commit_all()

    assert (result.refused_by, TOKEN[4:] in result.output) == (["likely-secret"], False)


def test_a_push_is_refused_even_if_a_later_commit_took_it_out_and_ci_only_warns(job, server):
    before = job.head
    for text in (TOKEN, "It is in the vault."):
        job.write("memory/fact_key.md", f"{text}\n")
        job.commit_all(verify=False).ok()

    assert job.run("git", "push", "origin", "main").refused_by == ["likely-secret"]
    job_run = job.handover("check", "--ci", env=push_event("gitlab", job, "main", before))
    assert job_run.ok().warned_by == ["likely-secret"]


@pytest.mark.parametrize("place", ["handover", "message"])
def test_one_that_is_committed_already_never_stops_new(job, place):
    if place == "handover":
        job.edit(job.file_of(job.hand_over(commit=False)), "Not begun.", TOKEN)
    job.commit_all(message("named", f"key: use {TOKEN}" if place == "message" else "key: use"), verify=False)

    assert job.handover("new", "--commit").ok().warned_by == ["likely-secret"]
    for words in (["boot"], ["report", "-o", "-"]):
        shown = job.handover(*words).stdout
        assert ("[redacted]" in shown, TOKEN[4:] in shown) == (True, False), words


def test_one_in_a_message_that_was_thrown_away_does_not_come_back(job):
    job.work("stray", f"key: use {TOKEN}")
    job.git("reset", "--hard", "HEAD^")

    shown = job.handover("boot").stdout

    assert ("stray" in shown, TOKEN[4:] in shown) == (True, False)


def test_import_names_a_secrets_line_as_cat_numbers_it(repo):
    repo.write("HANDOFF.md", f"10%\r90%\n- [ ] Rotate {TOKEN}\n".encode())

    assert "HANDOFF.md:2:" in repo.handover("import", "HANDOFF.md").stderr


@pytest.mark.parametrize("words", [("update", "job", "--due", TOKEN), ("next", TOKEN, "--json")])
def test_an_error_does_not_repeat_it(job, words):
    result = job.handover(*words)

    assert (result.code, TOKEN[4:20] in result.output) == (2, False)
