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
    - step: environment
      functionRef:
        name: function-environment-configs
      input:
        apiVersion: environmentconfigs.fn.crossplane.io/v1beta1
        kind: Input
        spec:
          defaultData: {currency: pound, opens: 7}
          policy: {resolution: Optional}
          environmentConfigs:
            - ref: {name: base}
            - ref: {name: absent}
            - {ref: {name: base}, toFieldPath: kept.base}
            - type: Selector
              selector:
                mode: Multiple
                maxMatch: 2
                sortByFieldPath: data.rank
                matchLabels:
                  - {key: region, valueFromFieldPath: spec.region}
                  - {key: street, valueFromFieldPath: spec.street, fromFieldPathPolicy: Optional}
    - step: extra
      functionRef:
        name: function-extra-resources
      input:
        apiVersion: extra-resources.fn.crossplane.io/v1beta1
        kind: Input
        spec:
          extraResources:
            - {into: prices, apiVersion: v1, kind: ConfigMap, namespace: town, ref: {name: prices}}
            - into: none
              apiVersion: v1
              kind: ConfigMap
              type: Selector
              selector: {matchLabels: [{key: sort, type: Value, value: other}]}
