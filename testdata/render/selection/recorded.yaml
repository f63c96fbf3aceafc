---
apiVersion: example.org/v1
kind: Shop
metadata:
  name: corner
spec:
  crossplane:
    resourceRefs: []
status:
  conditions:
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    reason: WatchCircuitClosed
    status: "True"
    type: Responsive
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    reason: ReconcileSuccess
    status: "True"
    type: Synced
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    reason: Available
    status: "True"
    type: Ready
---
apiVersion: render.crossplane.io/v1beta1
kind: Result
message: 'Successfully selected composition: shop'
reason: SelectComposition
severity: Normal
---
apiVersion: render.crossplane.io/v1beta1
fields:
  apiextensions.crossplane.io/environment:
    apiVersion: internal.crossplane.io/v1alpha1
    boats: true
    currency: euro
    kept:
      base:
        currency: euro
        tax:
          name: vat
          rate: 7
    kind: Environment
    opens: 7
    rank: 2
    tax:
      name: vat
      rate: 9
  apiextensions.crossplane.io/extra-resources:
    none: []
    prices:
    - apiVersion: v1
      data:
        loaf: "3"
      kind: ConfigMap
      metadata:
        labels:
          sort: price
        name: prices
        namespace: town
kind: Context
