"""Readers and writers of files of language vectors."""
