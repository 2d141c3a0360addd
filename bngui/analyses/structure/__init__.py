"""Searching for the graph with the best score."""
