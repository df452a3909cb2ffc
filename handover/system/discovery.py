"""Packages in which each module is one thing of a kind, so that adding one is adding a file."""

import importlib
import os
from typing import Any


def one_from_each_module(package: str, name: str) -> list[Any]:
    [folder] = importlib.import_module(package).__path__
    modules = [file[:-3] for file in sorted(os.listdir(folder)) if file.endswith(".py") and file[0].isalpha()]
    return [getattr(importlib.import_module(f"{package}.{module}"), name) for module in modules]
