"""Language vectors from profiles, and the job that learns a set for each area of grammar.

A network that is shown its input can ignore the language's embedding. Here the embedding is all
that there is: it is the factor from which a profile of the language is reconstructed.
"""
