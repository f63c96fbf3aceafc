---
apiVersion: example.org/v1
kind: Shop
metadata:
  name: corner
spec:
  crossplane:
    resourceRefs:
    - apiVersion: example.org/v1
      kind: Till
      name: corner-bafaad8f7121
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
    message: 'Unready resources: till'
    reason: Creating
    status: "False"
    type: Ready
---
apiVersion: example.org/v1
kind: Till
metadata:
  annotations:
    crossplane.io/composition-resource-name: till
  generateName: corner-
  labels:
    crossplane.io/composite: corner
  name: corner-bafaad8f7121
  ownerReferences:
  - apiVersion: example.org/v1
    blockOwnerDeletion: true
    controller: true
    kind: Shop
    name: corner
    uid: e736def4-96d3-567a-a8cf-f1a75b98bcf6
spec:
  account: "1234"
  adler: "106889754"
  clamped: 5
  converted: "003"
  cpu: 0.3
  digits: "20000000"
  exponent: "2e+07"
  flag: 1
  floatAsInteger: '%!d(float64=3)'
  joined: a, b, c,
  json: '{"floor":2,"team":"\u003cbread\u003e"}'
  mapped:
    cores: 1
  matched: 2
  memory: 1610612736
  multiplied: 11
  notClamped: 2.75
  parsed:
    a:
    - 1
    - 2.5
    - null
  replaced: ARN_AWS_IAM__1234_ROLE/BAKER
  roundTrip: small
  sha1: 202373e3441c532a898671233ce89e3771d7388d
  sha512: aaafaa4de31a010e0f86e2e4a821ea65ce52c362c257ceb52a0a10c0c1bc4af9a93c9e3d374582cf3cb29d663401468814ff0dad291e9d202d52ed61e26101f3
  shownMap: map[floor:%!s(float64=2) team:<bread>]
  tooFew: small-%!s(MISSING)
  tooMany: plain%!(EXTRA string=small)
  trimmed: aws:iam::1234:role
  unmatched: null
---
apiVersion: render.crossplane.io/v1beta1
kind: Result
message: 'Successfully selected composition: shop'
reason: SelectComposition
severity: Normal
---
apiVersion: render.crossplane.io/v1beta1
kind: Result
message: Composed resource "till" is not yet ready
reason: ComposeResources
severity: Normal
---
apiVersion: render.crossplane.io/v1beta1
fields:
  apiextensions.crossplane.io/environment:
    apiVersion: internal.crossplane.io/v1alpha1
    kind: Environment
kind: Context
