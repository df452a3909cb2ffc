"""Packages in which each module is one thing of a kind, so that adding one is adding a file."""

import importlib
import os
from typing import Any


def one_from_each_module(package: str, name: str) -> list[Any]:
    """A module may be a package too, though not `shared`, which holds what they have in common."""
    [folder] = importlib.import_module(package).__path__
    entries = (entry.removesuffix(".py") for entry in sorted(os.listdir(folder)))
    modules = [entry for entry in entries if entry.isidentifier() and entry[0] != "_" and entry != "shared"]
    return [getattr(importlib.import_module(f"{package}.{module}"), name) for module in modules]
