"""Discovering structure from independence tests: PC, and its sharpening by separator rules."""
