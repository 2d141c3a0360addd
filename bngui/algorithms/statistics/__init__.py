"""Counting, information and significance: what learning, discovery and classification share."""
