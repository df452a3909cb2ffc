"""One module for each agent: how to point it at the model, start it, and call its tools."""
