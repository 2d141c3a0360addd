"""Slides, exercises and marking."""
