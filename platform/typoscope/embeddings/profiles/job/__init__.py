"""The job that learns a vector for each area of grammar from profiles of languages."""
