"""A small tagger, lemmatiser and dependency parser for English, which runs on NumPy alone."""

from typoscope.text.english.analyser import analyse, english_share, is_english, tag_probabilities

__all__ = ["analyse", "english_share", "is_english", "tag_probabilities"]
