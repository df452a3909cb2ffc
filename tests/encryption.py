"""Real keys for private notes, and a search for what must not be on disk."""

import shutil

from harness import need

SECRET = "zyxwalrus"


KEYS = {
    "age": "age-keygen -o {0}",
    "age, as Windows saves it": "printf '\\357\\273\\277' > {0} && age-keygen | sed 's/$/\\r/' >> {0}",
    "ed25519": "ssh-keygen -q -t ed25519 -N '' -f {0}",
    "rsa": "ssh-keygen -q -t rsa -b 2048 -N '' -f {0}",
}


def make_key(repo, name="key", command=KEYS["age"]):
    for program in ("age", "ssh-keygen"):
        need(shutil.which(program), program)
    repo.paste(command.format(f"../{name}"))
    return repo.path.parent / name


def encrypt(repo, key):
    return repo.handover("note", "init", "--encrypt", "--identity", key)


def traces(*folders):
    paths = (path for folder in folders for path in folder.rglob("*"))
    return [
        path
        for path in paths
        if SECRET in path.name or (path.is_file() and SECRET.encode() in path.read_bytes())
    ]
