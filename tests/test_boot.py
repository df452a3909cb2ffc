import pytest

pytestmark = pytest.mark.usefixtures("quick_setup")


def test_it_has_everything_in_order_and_is_short(repo):
    repo.write("docs/rules.md", "Always measure.\n")
    repo.configure("boot: {files: [docs/rules.md, absent.md]}\n")
    head = repo.hand_over(
        "-m", "Day one", open={"calm": "No hurry.", "late": "Hurry."}, due={"late": "2020-01-01"}
    )
    repo.work("fresh", "auth: died before handing over")

    text = repo.handover("boot").ok().stdout

    parts = [
        "absent.md",
        f"{head}.md: Day one",
        "late (due",
        "calm: No hurry.",
        "Pending",
        "[fresh]",
        "Always measure.",
        "Thread: KEY",
    ]
    assert sorted(parts, key=text.index) == parts
    assert len(text) < 2000
    assert "Left out" not in text


@pytest.mark.parametrize("limit", [400, 700, 1500, 3000, 8000])
def test_it_fits_and_texts_shrink_before_keys_go(repo, limit):
    repo.write("long.md", "A line of calibration.\n" * 900)
    repo.configure(f"boot: {{files: [long.md], max_chars: {limit}}}\n")
    repo.write_handover(open={f"key-{number}-x": "Word\x1b " * 100 for number in range(60)})
    repo.commit_all().ok()

    text = repo.handover("boot").ok().stdout

    assert len(text) <= limit
    assert (text.count("-x") == 60) == (limit >= 1500)
    assert text.count("-x") == 60 or ("Word" not in text and "`handover status`" in text)
    assert limit == 400 or "of long.md" in text.splitlines()[-1]


def test_no_path_leads_out_of_the_repository(repo, tmp_path):
    (tmp_path / "secret").write_text("The secret.")
    (repo.path / "link.md").symlink_to(tmp_path / "secret")
    repo.write(".handover.yaml", "boot: {files: [link.md]}\n")
    boot = repo.json("boot")
    assert "The secret" not in boot["text"]
    assert [finding["rule"] for finding in boot["findings"]] == ["boot-file"]

    repo.write(".handover.yaml", "boot: {files: [../secret]}\n")
    assert repo.handover("boot").code == 2
