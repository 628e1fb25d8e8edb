"""`predict`: a language's word order, from whatever evidence its text has."""
