"""Threads and their events as plain values, which the graph, the terminal and JSON all render."""
