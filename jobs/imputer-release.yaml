description: >
  The imputer that ships with typoscope, in which WALS, Grambank and the atlas inform each other.
  It is scored on WALS, in the folds of the job `imputation`, and then fitted on every language.
impute: wals
informed_by: [grambank, atlas]
gaps: [sibling chapters, borrowed]
release: true
