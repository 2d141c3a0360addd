"""Comparing classifiers, and predicting with one."""
