"""Interlinear glossed text, as Toolbox, FLEx, ELAN, CLDF and CoNLL-U hold it."""
