apiVersion: apiextensions.crossplane.io/v1
kind: CompositeResourceDefinition
metadata: {name: xsites.example.org}
spec:
  group: example.org
  names: {kind: XSite, plural: xsites}
  claimNames: {kind: Site, plural: sites}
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
              properties:
                region: {type: string}
            status:
              type: object
              properties:
                networkId: {type: string}
                host: {type: string}
---
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata: {name: site}
spec:
  compositeTypeRef: {apiVersion: example.org/v1, kind: XSite}
  writeConnectionSecretsToNamespace: crossplane-system
  mode: Pipeline
  pipeline:
    - step: compose
      functionRef: {name: function-patch-and-transform}
      input:
        apiVersion: pt.fn.crossplane.io/v1beta1
        kind: Resources
        resources:
          - name: network
            base: {apiVersion: example.org/v1, kind: XNetwork}
            patches:
              - fromFieldPath: spec.region
              - {type: ToCompositeFieldPath, fromFieldPath: status.id, toFieldPath: status.networkId}
          - name: store
            base: {apiVersion: example.org/v1, kind: XStore, spec: {}}
            patches:
              - fromFieldPath: status.networkId
                toFieldPath: spec.networkId
                policy: {fromFieldPath: Required}
              - {type: ToCompositeFieldPath, fromFieldPath: status.host}
            connectionDetails:
              - {name: host, type: FromConnectionSecretKey, fromConnectionSecretKey: host}
          - name: alerts
            base: {apiVersion: sns.aws.upbound.io/v1beta1, kind: Topic}
    - step: order
      functionRef: {name: function-sequencer}
      input:
        apiVersion: sequencer.fn.crossplane.io/v1beta1
        kind: Input
        rules:
          - sequence: [store, alerts]
