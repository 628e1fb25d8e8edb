description: >
  Word order from tags, on 16 small artificial languages from a seeded grammar. They are not real
  languages, so these scores say nothing about real ones.
then: [quickstart-embeddings]
data:
  treebanks: artificial
# These families share their endings, but not their word order.
folds: {by: family, count: 3, relatives: keep}
test: [artificial13, artificial14, artificial15, artificial16]
systems:
  constant:
    model: {kind: constant}
  hand:
    model:
      kind: hand
      network: {hidden: 32, dropout: 0.1}
      training: {epochs: 6, batch_size: 32, learning_rate: 0.001}
    search: {space: quickstart, samples: 3}
