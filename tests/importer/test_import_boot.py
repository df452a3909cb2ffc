"""What the boot load shows of an import."""

import json

import pytest

pytestmark = pytest.mark.usefixtures("quick_setup")


def test_the_boot_load_has_the_prose_without_imports_own_lines(repo):
    text = "## Next\n\n### Shed\n\n- [ ] Mend gate\n\n## Soil\n\nIt is clay.\n\n- Lime it\n- [ ] Dig hole\n"
    plan = {"threads": {"gate": {"lines": 5}}, "notes": {"lime": {"lines": 11, "description": "Lime"}}}
    repo.write("HANDOFF.md", text)
    path = repo.json("import", "HANDOFF.md", "--plan", "-", stdin=json.dumps(plan))["path"]

    assert repo.read(path).count("<!--") == 3
    assert ")\n| ## Soil\n|\n| It is clay.\n|\n| - [ ] Dig hole\n\n" in repo.json("boot")["text"]


def test_an_import_with_no_prose_leaves_the_last_prose_in_the_boot_load(repo):
    repo.hand_over("-m", "Monday", "-m", "It rained.")
    repo.write("HANDOFF.md", "## Next\n\n- [ ] Mend gate\n\n## Done\n")
    repo.handover("import", "HANDOFF.md").ok()
    repo.handover("new", "--commit").ok()

    assert "It rained." in repo.json("boot")["text"]
