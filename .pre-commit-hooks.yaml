- id: xpvet
  name: xpvet
  description: Find mistakes in Crossplane XRDs, Compositions, claims and packages
  entry: xpvet check --format short
  language: system
  files: (\.(ya?ml|json|gotmpl|tmpl|tpl)|(^|/)xpvet\.(toml|lock|baseline))$
  # A change to an XRD breaks the files that use it, which the commit does not touch.
  pass_filenames: false
