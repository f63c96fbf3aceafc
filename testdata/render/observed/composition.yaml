apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: shop
spec:
  compositeTypeRef:
    apiVersion: example.org/v1
    kind: Shop
  mode: Pipeline
  pipeline:
    - step: patch
      functionRef:
        name: function-patch-and-transform
      input:
        apiVersion: pt.fn.crossplane.io/v1beta1
        kind: Resources
        writeConnectionSecretToRef:
          patches:
            - {fromFieldPath: spec.region, toFieldPath: name}
        resources:
          - name: oven
            base: {apiVersion: example.org/v1, kind: Oven, metadata: {name: not-kept}}
            patches:
              - {type: ToCompositeFieldPath, fromFieldPath: status.heat}
              - {type: ToCompositeFieldPath, fromFieldPath: status.state, toFieldPath: spec.dropped}
              - {type: ToEnvironmentFieldPath, fromFieldPath: status.state, toFieldPath: oven}
              - {fromFieldPath: spec.absent, policy: {fromFieldPath: Required}}
            connectionDetails:
              - {name: recipe, type: FromConnectionSecretKey, fromConnectionSecretKey: recipe}
              - {name: heat, type: FromFieldPath, fromFieldPath: status.heat}
              - {name: fuel, type: FromValue, value: wood}
          - name: till
            base: {apiVersion: example.org/v1, kind: Till}
            readinessChecks:
              - {type: MatchInteger, fieldPath: status.coins, matchInteger: 3}
          - name: sign
            base: {apiVersion: example.org/v1, kind: Sign}
            readinessChecks:
              - {type: MatchTrue, fieldPath: status.lit}
              - {type: MatchString, fieldPath: status.text, matchString: open}
          - name: door
            base: {apiVersion: example.org/v1, kind: Door, metadata: {namespace: elsewhere}}
            patches:
              - {type: FromEnvironmentFieldPath, fromFieldPath: oven, toFieldPath: spec.oven}
