---
apiVersion: example.org/v1
kind: Shop
metadata:
  name: a-shop-with-a-name-so-long-that-generated-names-are-cut-short
spec:
  crossplane:
    resourceRefs:
    - apiVersion: example.org/v1
      kind: Door
      name: door
    - apiVersion: example.org/v1
      kind: Oven
      name: a-shop-with-a-name-so-long-that-generated-names-ar-da5ca3ab1c74
status:
  conditions:
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    observedGeneration: 4
    reason: WatchCircuitClosed
    status: "True"
    type: Responsive
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    reason: ReconcileSuccess
    status: "True"
    type: Synced
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    message: 'Unready resources: loses-labels, oven'
    reason: Creating
    status: "False"
    type: Ready
  shelves: 12
---
apiVersion: example.org/v1
kind: Door
metadata:
  annotations:
    crossplane.io/composition-resource-name: loses-labels
  labels:
    crossplane.io/composite: a-shop-with-a-name-so-long-that-generated-names-are-cut-short
  name: door
  ownerReferences:
  - apiVersion: example.org/v1
    blockOwnerDeletion: true
    controller: true
    kind: Shop
    name: a-shop-with-a-name-so-long-that-generated-names-are-cut-short
    uid: 1213538a-fed4-594f-a170-fbca07da513c
status:
  conditions: null
  open: true
---
apiVersion: example.org/v1
kind: Oven
metadata:
  annotations:
    crossplane.io/composition-resource-name: oven
  generateName: a-shop-with-a-name-so-long-that-generated-names-are-cut-short-
  labels:
    crossplane.io/composite: a-shop-with-a-name-so-long-that-generated-names-are-cut-short
    owner: ada.north
  name: a-shop-with-a-name-so-long-that-generated-names-ar-da5ca3ab1c74
  ownerReferences:
  - apiVersion: example.org/v1
    blockOwnerDeletion: true
    controller: true
    kind: Shop
    name: a-shop-with-a-name-so-long-that-generated-names-are-cut-short
    uid: 1213538a-fed4-594f-a170-fbca07da513c
spec:
  days:
  - tue
  - sun
  - mon
  floatInLaterStep: '%!d(float64=12)'
  forced:
    note: ""
    owner: ada
    team: bread
  gaps:
  - null
  - null
  - example.org/key: north
  integerInEnvironment: "12"
  kept:
    note: old
    owner: ada
    team: cake
  region: north
  trays:
  - region: north
  - other: 1
  - region: north
---
apiVersion: render.crossplane.io/v1beta1
kind: Result
message: 'Successfully selected composition: shop'
reason: SelectComposition
severity: Normal
---
apiVersion: render.crossplane.io/v1beta1
kind: Result
message: 'Pipeline step "first": not adding new composed resource "waits" to desired
  state because "FromCompositeFieldPath" patch at index 0 has ''policy.fromFieldPath:
  Required'': status.address: no such field'
reason: ComposeResources
severity: Warning
---
apiVersion: render.crossplane.io/v1beta1
kind: Result
message: Composed resource "oven" is not yet ready
reason: ComposeResources
severity: Normal
---
apiVersion: render.crossplane.io/v1beta1
kind: Result
message: Composed resource "loses-labels" is not yet ready
reason: ComposeResources
severity: Normal
---
apiVersion: render.crossplane.io/v1beta1
fields:
  apiextensions.crossplane.io/environment:
    apiVersion: internal.crossplane.io/v1alpha1
    kind: Environment
    shop:
      shelves: 12
kind: Context
