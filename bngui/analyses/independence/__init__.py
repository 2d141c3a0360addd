"""The questions that a graph answers. `registry.answer` serves the window, scenes and the command."""
