"""The job that learns a vector for each area of grammar, and compares them with others."""
