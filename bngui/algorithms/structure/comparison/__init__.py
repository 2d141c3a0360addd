"""Setting score criteria, and the PC searches, side by side on the same rows."""
