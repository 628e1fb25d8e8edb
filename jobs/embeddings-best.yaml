description: >
  Language vectors for phonology, morphology and word order, learnt from word lists and parallel
  text with no typological label, family or location, and then probed for WALS and Grambank.
areas:
  phonology: {dimensions: 32}
from_text:
  morphology:
    task: marking
    dimensions: 32
    model:
      network: {kind: bilinear}
      training: {iterations: 10, batch_size: 1024, learning_rate: 0.05, weight_decay: 0.0001}
  word_order:
    task: reordering
    dimensions: 12
    model:
      network: {kind: bilinear}
      training: {iterations: 10, batch_size: 1024, learning_rate: 0.05, weight_decay: 0.0001}
