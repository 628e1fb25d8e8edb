"""`describe`: one language, from every source of evidence."""
