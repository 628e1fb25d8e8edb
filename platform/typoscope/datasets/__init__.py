"""The catalogue of public data sets, their downloads, and a reader for each."""
