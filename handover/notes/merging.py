"""A note that two machines changed, as one that keeps the words of both."""

from handover.notes.note import Note

_LISTS = ("tags", "threads", "paths")
_SINGLE = ("description", "source", "expires", "pinned", "type", "merged_into", "origin")


def with_both_texts(base: Note, ours: Note, theirs: Note) -> bytes:
    """Where both set a field, ours stays, and the text tells of theirs."""
    overruled = []
    for name in _SINGLE:
        was, own, other = (note.fields.text(name) for note in (base, ours, theirs))
        if own == was != other:
            ours.fields.set(name, other)
        elif other and other not in (was, own):
            overruled.append(f"On another machine, its {name} was: {other}")
    for name in _LISTS:
        before, mine, others = (note.fields.items(name) for note in (base, ours, theirs))
        kept = [item for item in mine if item in others or item not in before]
        ours.fields.set(name, list(dict.fromkeys([*kept, *(item for item in others if item not in before)])))
    ours.text = "\n\n".join(filter(None, [_both(base.text, ours.text, theirs.text), *overruled]))
    if theirs.earlier not in ours.earlier:
        ours.earlier = f"{ours.earlier}\n\n{theirs.earlier.removeprefix(base.earlier).strip()}".strip()
    return ours.render()


def _both(base: str, ours: str, theirs: str) -> str:
    if ours == base:
        return theirs
    known = {*base.split("\n\n"), *ours.split("\n\n")}
    return "\n\n".join([ours, *(paragraph for paragraph in theirs.split("\n\n") if paragraph not in known)])
