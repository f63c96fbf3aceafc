apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: database-aws
  labels:
    cloud: aws
spec:
  compositeTypeRef:
    apiVersion: platform.example.org/v1alpha1
    kind: XDatabase
  mode: Pipeline
  pipeline:
    - step: compose
      functionRef:
        name: function-patch-and-transform
      input:
        apiVersion: pt.fn.crossplane.io/v1beta1
        kind: Resources
        patchSets:
          - name: placement
            patches:
              - fromFieldPath: spec.parameters.region
                toFieldPath: spec.forProvider.region
        resources:
          - name: instance
            base:
              apiVersion: rds.aws.upbound.io/v1beta1
              kind: Instance
              spec:
                forProvider:
                  engine: postgres
                  rules:
                    - cidr: 10.0.0.0/8
            patches:
              - type: PatchSet
                patchSetName: placement
              # <patch>
          # <resource>
    # <step>
