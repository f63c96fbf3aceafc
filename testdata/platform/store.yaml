apiVersion: apiextensions.crossplane.io/v1
kind: CompositeResourceDefinition
metadata: {name: xstores.example.org}
spec:
  group: example.org
  names: {kind: XStore, plural: xstores}
  connectionSecretKeys: [host]
  versions:
    - name: v1
      served: true
      referenceable: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              required: [networkId]
              properties:
                networkId: {type: string}
            status:
              type: object
              properties:
                host: {type: string}
---
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata: {name: store}
spec:
  compositeTypeRef: {apiVersion: example.org/v1, kind: XStore}
  writeConnectionSecretsToNamespace: crossplane-system
  mode: Pipeline
  pipeline:
    - step: compose
      functionRef: {name: function-patch-and-transform}
      input:
        apiVersion: pt.fn.crossplane.io/v1beta1
        kind: Resources
        resources:
          - name: cluster
            base: {apiVersion: rds.aws.upbound.io/v1beta1, kind: Cluster}
            patches:
              - {fromFieldPath: spec.networkId, toFieldPath: spec.forProvider.tags.network}
              - {type: ToCompositeFieldPath, fromFieldPath: status.atProvider.endpoint, toFieldPath: status.host}
            connectionDetails:
              - {name: host, type: FromFieldPath, fromFieldPath: status.atProvider.endpoint}
