"""Ranked full-text search: the engine, and its index of threads, handovers and commits."""
