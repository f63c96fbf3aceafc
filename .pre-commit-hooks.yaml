- id: xpvet
  name: xpvet
  description: Find mistakes in Crossplane XRDs, Compositions, claims and packages
  entry: xpvet check --format short
  language: system
  # A change to an XRD, or its deletion, breaks files that the commit does not touch.
  always_run: true
  pass_filenames: false
