---
apiVersion: example.org/v1
kind: Shop
metadata:
  name: corner
spec:
  crossplane:
    resourceRefs:
    - apiVersion: example.org/v1
      kind: Oven
      name: oven-live
status:
  conditions:
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    reason: WatchCircuitClosed
    status: "True"
    type: Responsive
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    message: in the oven
    reason: Hot
    status: "True"
    type: Baking
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    reason: ReconcileSuccess
    status: "True"
    type: Synced
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    reason: Available
    status: "True"
    type: Ready
  desired: '{"composite":{"connectionDetails":{"fuel":"d29vZA=="},"resource":{"status":{"details":{"recipe":"cnll"},"loaf":3,"oven":{"ready":"True"},"recipe":"rye"}}},"resources":{"oven":{"resource":{"apiVersion":"example.org/v1","kind":"Oven","metadata":{"annotations":{}}}}}}'
  details:
    recipe: cnll
  loaf: 3
  oven:
    condition: '{"type":"Ready","status":"True","lastTransitionTime":"2025-03-04T05:06:07Z","reason":"Available"}'
    ready: "True"
  prices: 1
  recipe: rye
---
apiVersion: example.org/v1
kind: Oven
metadata:
  annotations:
    crossplane.io/composition-resource-name: oven
  labels:
    crossplane.io/composite: corner
  name: oven-live
  ownerReferences:
  - apiVersion: example.org/v1
    blockOwnerDeletion: true
    controller: true
    kind: Shop
    name: corner
    uid: e736def4-96d3-567a-a8cf-f1a75b98bcf6
---
apiVersion: render.crossplane.io/v1beta1
kind: Result
message: 'Successfully selected composition: shop'
reason: SelectComposition
severity: Normal
---
apiVersion: render.crossplane.io/v1beta1
kind: Result
message: Composed resource "oven" is not yet ready
reason: ComposeResources
severity: Normal
---
apiVersion: render.crossplane.io/v1beta1
fields:
  apiextensions.crossplane.io/extra-resources:
    absent: {}
    prices:
      items:
      - resource:
          apiVersion: v1
          data:
            loaf: "3"
          kind: ConfigMap
          metadata:
            labels:
              sort: price
            name: prices
            namespace: town
  example.org/notes:
    region: north
kind: Context
