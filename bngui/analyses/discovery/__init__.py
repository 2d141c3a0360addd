"""Discovering structure by independence tests."""
