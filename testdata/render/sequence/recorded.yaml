---
apiVersion: example.org/v1
kind: Shop
metadata:
  name: corner
spec:
  crossplane:
    resourceRefs:
    - apiVersion: apps/v1
      kind: Deployment
      name: web-live
    - apiVersion: batch/v1
      kind: Job
      name: migrate-live
    - apiVersion: example.org/v1
      kind: Loaf
      name: corner-865880b08c3d
    - apiVersion: example.org/v1
      kind: Loaf
      name: corner-dc2fac432b6b
    - apiVersion: example.org/v1
      kind: Oven
      name: oven-live
    - apiVersion: protection.crossplane.io/v1beta1
      kind: ClusterUsage
      name: oven-oven-live-configmap-settings-live-e86d0a-dependency
    - apiVersion: v1
      kind: ConfigMap
      name: settings-live
    - apiVersion: v1
      kind: Service
      name: balancer-live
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
    message: 'Unready resources: balancer, loaf-1, loaf-2, and 1 more'
    reason: Creating
    status: "False"
    type: Ready
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    crossplane.io/composition-resource-name: balancer
  labels:
    crossplane.io/composite: corner
  name: balancer-live
  ownerReferences:
  - apiVersion: example.org/v1
    blockOwnerDeletion: true
    controller: true
    kind: Shop
    name: corner
    uid: e736def4-96d3-567a-a8cf-f1a75b98bcf6
---
apiVersion: example.org/v1
kind: Loaf
metadata:
  annotations:
    crossplane.io/composition-resource-name: loaf-1
  generateName: corner-
  labels:
    crossplane.io/composite: corner
  name: corner-dc2fac432b6b
  ownerReferences:
  - apiVersion: example.org/v1
    blockOwnerDeletion: true
    controller: true
    kind: Shop
    name: corner
    uid: e736def4-96d3-567a-a8cf-f1a75b98bcf6
---
apiVersion: example.org/v1
kind: Loaf
metadata:
  annotations:
    crossplane.io/composition-resource-name: loaf-2
  generateName: corner-
  labels:
    crossplane.io/composite: corner
  name: corner-865880b08c3d
  ownerReferences:
  - apiVersion: example.org/v1
    blockOwnerDeletion: true
    controller: true
    kind: Shop
    name: corner
    uid: e736def4-96d3-567a-a8cf-f1a75b98bcf6
---
apiVersion: batch/v1
kind: Job
metadata:
  annotations:
    crossplane.io/composition-resource-name: migrate
  labels:
    crossplane.io/composite: corner
  name: migrate-live
  ownerReferences:
  - apiVersion: example.org/v1
    blockOwnerDeletion: true
    controller: true
    kind: Shop
    name: corner
    uid: e736def4-96d3-567a-a8cf-f1a75b98bcf6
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
apiVersion: protection.crossplane.io/v1beta1
kind: ClusterUsage
metadata:
  annotations:
    crossplane.io/composition-resource-name: oven-settings-usage
  labels:
    crossplane.io/composite: corner
  name: oven-oven-live-configmap-settings-live-e86d0a-dependency
  ownerReferences:
  - apiVersion: example.org/v1
    blockOwnerDeletion: true
    controller: true
    kind: Shop
    name: corner
    uid: e736def4-96d3-567a-a8cf-f1a75b98bcf6
spec:
  by:
    apiVersion: example.org/v1
    kind: Oven
    resourceRef:
      name: oven-live
  of:
    apiVersion: v1
    kind: ConfigMap
    resourceRef:
      name: settings-live
  reason: dependency
  replayDeletion: false
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    crossplane.io/composition-resource-name: settings
  labels:
    crossplane.io/composite: corner
  name: settings-live
  ownerReferences:
  - apiVersion: example.org/v1
    blockOwnerDeletion: true
    controller: true
    kind: Shop
    name: corner
    uid: e736def4-96d3-567a-a8cf-f1a75b98bcf6
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    crossplane.io/composition-resource-name: web
  labels:
    crossplane.io/composite: corner
  name: web-live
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
message: 'Pipeline step "order": Delaying creation of resource(s) matching "after-job"
  because "migrate" is not fully ready (0 of 1)'
reason: ComposeResources
severity: Normal
---
apiVersion: render.crossplane.io/v1beta1
kind: Result
message: 'Pipeline step "order": Delaying creation of resource(s) matching "after-nothing"
  because "nothing" does not exist yet'
reason: ComposeResources
severity: Normal
---
apiVersion: render.crossplane.io/v1beta1
kind: Result
message: Composed resource "migrate" is not yet ready
reason: ComposeResources
severity: Normal
---
apiVersion: render.crossplane.io/v1beta1
kind: Result
message: Composed resource "loaf-2" is not yet ready
reason: ComposeResources
severity: Normal
---
apiVersion: render.crossplane.io/v1beta1
kind: Result
message: Composed resource "loaf-1" is not yet ready
reason: ComposeResources
severity: Normal
---
apiVersion: render.crossplane.io/v1beta1
kind: Result
message: Composed resource "balancer" is not yet ready
reason: ComposeResources
severity: Normal
---
apiVersion: render.crossplane.io/v1beta1
fields:
  apiextensions.crossplane.io/environment:
    apiVersion: internal.crossplane.io/v1alpha1
    kind: Environment
kind: Context
