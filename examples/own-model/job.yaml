name: own-model
description: Ridge regression from my_model.py beside two built-in models, on artificial languages.
data: {treebanks: artificial, synthetic: 300}
folds: {by: family, count: 4}
systems:
  constant:
    model: {kind: constant}
  expected-count:
    model: {kind: expected_count}
  ridge:
    model: {kind: my_model.py:Ridge, alpha: 1}
    search:
      space: {alpha: {grid: [0.1, 10]}}
comparisons:
  - [ridge, expected-count]
