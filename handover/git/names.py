"""Any text as a name that git accepts."""

import os


def safe_name(name: str) -> str:
    """Valid in a tree and in a ref, and different for different names, on any file system."""
    return "".join(c if c.isascii() and (c.islower() or c.isdigit() or c == "-") else _coded(c) for c in name)


def _coded(letter: str) -> str:
    return "".join(f"%{byte:02x}" for byte in os.fsencode(letter))
