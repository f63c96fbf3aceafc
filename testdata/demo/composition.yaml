apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: database
spec:
  compositeTypeRef:
    apiVersion: platform.example.org/v1alpha1
    kind: Database
  mode: Pipeline
  pipeline:
    - step: compose
      functionRef:
        name: crossplane-contrib-function-patch-and-transform
      input:
        apiVersion: pt.fn.crossplane.io/v1beta1
        kind: Resources
        resources:
          - name: database
            base:
              apiVersion: nop.crossplane.io/v1alpha1
              kind: NopResource
              spec:
                forProvider:
                  conditionAfter:
                    - {time: 5s, conditionType: Ready, conditionStatus: "True"}
            patches:
              - fromFieldPath: spec.regoin
                toFieldPath: spec.forProvider.fields.region
              - fromFieldPath: spec.size
                toFieldPath: spec.forProvider.fields.size
