---
apiVersion: example.org/v1
kind: Shop
metadata:
  name: corner-x7k2p
spec:
  resourceRefs:
  - apiVersion: example.org/v1
    kind: Copy
    name: corner-x7k2p-d3609ac2d418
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
    message: 'Unready resources: copy'
    reason: Creating
    status: "False"
    type: Ready
---
apiVersion: example.org/v1
kind: Copy
metadata:
  annotations:
    crossplane.io/composition-resource-name: copy
  generateName: corner-x7k2p-
  labels:
    crossplane.io/claim-name: corner
    crossplane.io/claim-namespace: town
    crossplane.io/composite: corner-x7k2p
  name: corner-x7k2p-d3609ac2d418
  ownerReferences:
  - apiVersion: example.org/v1
    blockOwnerDeletion: true
    controller: true
    kind: Shop
    name: corner-x7k2p
    uid: d3ccd2c4-2d7a-544c-85b1-d286326e7954
spec:
  compositionRef:
    name: shop
  hours:
    from: 7
  metadata:
    labels:
      crossplane.io/claim-name: corner
      crossplane.io/claim-namespace: town
      crossplane.io/composite: corner-x7k2p
    name: corner-x7k2p
    resourceVersion: "999"
    uid: d3ccd2c4-2d7a-544c-85b1-d286326e7954
  region: north
  shelves:
  - depth: 40
  - depth: 9
  writeConnectionSecretToRef:
    name: d3ccd2c4-2d7a-544c-85b1-d286326e7954
    namespace: vault
---
apiVersion: render.crossplane.io/v1beta1
kind: Result
message: 'Successfully selected composition: shop'
reason: SelectComposition
severity: Normal
---
apiVersion: render.crossplane.io/v1beta1
kind: Result
message: Composed resource "copy" is not yet ready
reason: ComposeResources
severity: Normal
---
apiVersion: render.crossplane.io/v1beta1
fields:
  apiextensions.crossplane.io/environment:
    apiVersion: internal.crossplane.io/v1alpha1
    kind: Environment
kind: Context
