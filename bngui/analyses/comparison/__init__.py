"""Setting score criteria side by side."""
