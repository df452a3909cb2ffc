"""Keys, findings, errors, text and the configuration's values. Nothing here does I/O."""
