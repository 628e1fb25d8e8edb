description: >
  The word order of every language of SIB-200, the UDHR and the Bible corpus, each from its text and
  the English translation.
atlas: [sib-200, udhr, bible-corpus]
