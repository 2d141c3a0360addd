"""Tables of cases: their columns, their cells, and how they match a network."""
