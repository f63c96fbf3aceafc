---
apiVersion: example.org/v1
kind: Shop
metadata:
  name: corner
  namespace: town
spec:
  crossplane:
    resourceRefs:
    - apiVersion: example.org/v1
      kind: Door
      name: corner-a60bfa874d64
    - apiVersion: example.org/v1
      kind: Oven
      name: oven-live
    - apiVersion: example.org/v1
      kind: Sign
      name: sign-live
    - apiVersion: example.org/v1
      kind: Till
      name: till-live
    - apiVersion: v1
      kind: Secret
      name: north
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
    message: 'Unready resources: door, till'
    reason: Creating
    status: "False"
    type: Ready
  heat: 220
---
apiVersion: v1
data:
  fuel: d29vZA==
  heat: MjIw
  recipe: cnll
kind: Secret
metadata:
  annotations:
    crossplane.io/composition-resource-name: corner-connection-secret
  labels:
    crossplane.io/composite: corner
  name: north
  namespace: town
  ownerReferences:
  - apiVersion: example.org/v1
    blockOwnerDeletion: true
    controller: true
    kind: Shop
    name: corner
    uid: d1dfdce0-98de-55dd-ac42-f9e0d3a0ac23
type: connection.crossplane.io/v1alpha1
---
apiVersion: example.org/v1
kind: Door
metadata:
  annotations:
    crossplane.io/composition-resource-name: door
  generateName: corner-
  labels:
    crossplane.io/composite: corner
  name: corner-a60bfa874d64
  namespace: town
  ownerReferences:
  - apiVersion: example.org/v1
    blockOwnerDeletion: true
    controller: true
    kind: Shop
    name: corner
    uid: d1dfdce0-98de-55dd-ac42-f9e0d3a0ac23
spec:
  oven: hot
---
apiVersion: example.org/v1
kind: Oven
metadata:
  annotations:
    crossplane.io/composition-resource-name: oven
  labels:
    crossplane.io/composite: corner
  name: oven-live
  namespace: town
  ownerReferences:
  - apiVersion: example.org/v1
    blockOwnerDeletion: true
    controller: true
    kind: Shop
    name: corner
    uid: d1dfdce0-98de-55dd-ac42-f9e0d3a0ac23
---
apiVersion: example.org/v1
kind: Sign
metadata:
  annotations:
    crossplane.io/composition-resource-name: sign
  labels:
    crossplane.io/composite: corner
  name: sign-live
  namespace: town
  ownerReferences:
  - apiVersion: example.org/v1
    blockOwnerDeletion: true
    controller: true
    kind: Shop
    name: corner
    uid: d1dfdce0-98de-55dd-ac42-f9e0d3a0ac23
---
apiVersion: example.org/v1
kind: Till
metadata:
  annotations:
    crossplane.io/composition-resource-name: till
  labels:
    crossplane.io/composite: corner
  name: till-live
  namespace: town
  ownerReferences:
  - apiVersion: example.org/v1
    blockOwnerDeletion: true
    controller: true
    kind: Shop
    name: corner
    uid: d1dfdce0-98de-55dd-ac42-f9e0d3a0ac23
---
apiVersion: render.crossplane.io/v1beta1
kind: Result
message: 'Successfully selected composition: shop'
reason: SelectComposition
severity: Normal
---
apiVersion: render.crossplane.io/v1beta1
kind: Result
message: 'Pipeline step "patch": cannot render composed resource "oven" "FromCompositeFieldPath"
  patch at index 3: ignoring ''policy.fromFieldPath: Required'' because ''to'' resource
  already exists: spec.absent: no such field'
reason: ComposeResources
severity: Warning
---
apiVersion: render.crossplane.io/v1beta1
kind: Result
message: 'Pipeline step "patch": cannot check readiness of composed resource "till":
  cannot run readiness check at index 0: status.coins: not a (int64) number'
reason: ComposeResources
severity: Warning
---
apiVersion: render.crossplane.io/v1beta1
kind: Result
message: cannot create composed resource "door" in namespace "elsewhere", using XR
  namespace "town" instead
reason: NamespaceOverridden
severity: Warning
---
apiVersion: render.crossplane.io/v1beta1
kind: Result
message: Composed resource "till" is not yet ready
reason: ComposeResources
severity: Normal
---
apiVersion: render.crossplane.io/v1beta1
kind: Result
message: Composed resource "door" is not yet ready
reason: ComposeResources
severity: Normal
---
apiVersion: render.crossplane.io/v1beta1
fields:
  apiextensions.crossplane.io/environment:
    apiVersion: internal.crossplane.io/v1alpha1
    kind: Environment
    oven: hot
kind: Context
