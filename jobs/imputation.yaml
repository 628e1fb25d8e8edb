description: >
  The imputer of `typoscope impute` on held-out languages of WALS, beside a kernel ridge and the
  most frequent value. The gaps are shaped like real ones: whole chapters with their siblings,
  single chapters, and all that another language lacks.
impute: wals
