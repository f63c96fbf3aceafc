apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: shop
spec:
  compositeTypeRef:
    apiVersion: example.org/v1
    kind: Shop
  writeConnectionSecretsToNamespace: vault
  mode: Pipeline
  pipeline:
    - step: patch
      functionRef:
        name: function-patch-and-transform
      input:
        apiVersion: pt.fn.crossplane.io/v1beta1
        kind: Resources
        resources:
          - name: copy
            base: {apiVersion: example.org/v1, kind: Copy}
            patches:
              - {fromFieldPath: spec}
              - {fromFieldPath: metadata, toFieldPath: spec.metadata}
