description: >
  The imputer on held-out languages of Grambank, beside a kernel ridge, nearest neighbours,
  SoftImpute and the most frequent value. It hides a run of 80 features in each of 300 languages a
  fold, then those languages whole, and then whole families.
impute: grambank
informed_by: [wals, atlas]
gaps: [run, language, family]
baselines: [ridge, neighbours, softimpute]
folds: 3
languages: 300
