"""The page, the form and the tools that every analysis gets."""
