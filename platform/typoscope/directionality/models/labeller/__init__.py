"""A network that reads a corpus's statistics, then gives each word a relation and a side.

It learns from variants of the training languages. Predicting needs NumPy alone.
"""
