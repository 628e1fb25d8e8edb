"""Evidence about word order in untagged text: words, alignment, glosses and English."""
