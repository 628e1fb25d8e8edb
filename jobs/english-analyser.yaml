description: >
  The tagger, lemmatiser and parser that analyse the English of a translation, as shipped. It learns
  from the English Web Treebank. PUD is only scored, since its translations test word order.
english: ud-2
treebank: UD_English-EWT
test: [UD_English-EWT, UD_English-PUD]
