"""Setting, wording, marking and solving problems, and laying them out as a sheet."""
