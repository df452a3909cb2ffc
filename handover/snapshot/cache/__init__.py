"""Checkpoints that spare a run most of history. They never change a verdict."""
