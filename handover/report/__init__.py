"""One HTML page, with a lane over time for each thread."""
