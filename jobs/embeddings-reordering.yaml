description: >
  Language embeddings from putting aligned English words in each language's order, in SIB-200 and
  the Bible corpus. They are the word-order vectors of embeddings-best.
task: reordering
start: random
dimensions: 12
model:
  network: {kind: bilinear}
  training: {iterations: 10, batch_size: 1024, learning_rate: 0.05, weight_decay: 0.0001}
probe:
  area: word-order
  similarities: [[nob, dan], [tur, jpn], [nob, jpn]]
  tree: [nob, dan, deu, spa, fra, arb, tgl, hin, tur, jpn]
