"""`rank`: the languages to transfer a parser or a tagger from."""
