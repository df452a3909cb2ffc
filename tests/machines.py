"""One user's machines, each with a home of its own and a clone of the same project."""

import random

from harness import Repo


class Machine(Repo):
    def __init__(self, upstream, name):
        super().__init__(upstream.path.parent / name / "project")
        self.home = self.path.parent / "home"
        self.home.mkdir(parents=True)
        (self.home / ".gitconfig").write_text(f"[user]\nname = Tester\nemail = tester@{name}.example\n")
        upstream.git("clone", "-q", upstream.path.as_uri(), str(self.path))
        self.handover("init", "--private").ok()

    def run(self, *command, env=None, **options):
        return super().run(*command, env={"HOME": str(self.home)} | (env or {}), **options)

    def words(self):
        """All that its handovers and notes say."""
        return "\n".join(path.read_text() for path in self.records.path.rglob("*.md"))


def text_of(note):
    return note.split("---\n", 2)[2].partition("<!-- handover:")[0].strip()


def play(machines, url, seed, steps):
    """Random work and syncs. At the end every machine has every word, and they all agree."""
    chance, words, kept = random.Random(seed), [], {}
    for machine in machines:
        machine.note("init")
    for number in range(steps):
        machine, word = chance.choice(machines), f"word{number}x"
        key, slug = chance.choice("abc"), chance.choice("mn")
        move = chance.choice(["thread", "thread", "close", "note", "note", "journal", "sync", "sync"])
        if move == "sync":
            machine.handover("sync", url).ok()
            continue
        if move == "journal":
            machine.note("journal", word)
        elif move == "note" and slug in machine.slugs():
            [note] = [note for note in machine.json("note", "list")["notes"] if note["slug"] == slug]
            machine.note("update", slug, "--text", f"{text_of(machine.read(note['path']))}\n\n{word}")
            kept[word] = slug
        elif move == "note":
            machine.add_note(slug, word)
            kept[word] = slug
        elif machine.states().get(key) != "open":
            machine.handover("open", key, word, *["--reopen"] * (key in machine.states())).ok()
        else:
            machine.handover(*(("close", key) if move == "close" else ("update", key, "--append")), word).ok()
        if move in ("thread", "close") or chance.random() < 0.3:
            machine.handover("new").ok()
        words.append(word)
    for machine in (*machines, *machines):
        machine.handover("sync", url).ok()

    assert len({machine.records.head for machine in machines}) == 1
    for machine in machines:
        said, notes = machine.words(), {slug: machine.note("show", slug) for slug in set(kept.values())}
        assert [word for word in words if word not in said] == []
        assert [word for word, slug in kept.items() if word not in notes[slug]] == []
        assert len(machine.json("status")["heads"]) <= 1
        assert machine.json("check")["findings"] == []
        assert machine.records.git("status", "--porcelain") == ""
