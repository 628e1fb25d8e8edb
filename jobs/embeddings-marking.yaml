description: >
  Language embeddings from predicting the affixes and function words with which each language marks
  English's categories, in SIB-200 and the Bible corpus. They are the morphology vectors of
  embeddings-best.
task: marking
start: random
dimensions: 32
model:
  network: {kind: bilinear}
  training: {iterations: 10, batch_size: 1024, learning_rate: 0.05, weight_decay: 0.0001}
probe:
  area: morphology
  similarities: [[fin, tur], [swh, zul], [fin, vie]]
  tree: [fin, hun, tur, rus, spa, fra, swh, zul, vie, tha]
