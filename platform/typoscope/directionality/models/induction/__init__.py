"""Grammar induction as a way to predict directionalities (Wang & Eisner 2017, §7.6)."""
