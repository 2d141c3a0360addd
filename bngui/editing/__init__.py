"""Opening, saving and changing a whole document."""
