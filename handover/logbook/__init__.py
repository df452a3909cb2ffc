"""The clone's logbook: all that was typed here, and what has become of it. No rule reads it."""
