"""Learning the CPTs, by counting or by EM."""
