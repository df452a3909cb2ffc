"""Writing handovers: `new` and `merge`."""
