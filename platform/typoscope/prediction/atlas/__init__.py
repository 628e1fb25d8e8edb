"""The atlas: the word order of every language of the parallel data sets."""
