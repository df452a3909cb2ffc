"""The formats and the rules, as plain values. Nothing here does I/O."""
