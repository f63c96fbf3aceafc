---
apiVersion: example.org/v1
kind: Shop
metadata:
  name: corner
spec:
  crossplane:
    resourceRefs:
    - apiVersion: example.org/v1
      kind: Badge
      name: corner-5d420ff38639
    - apiVersion: example.org/v1
      kind: Badge
      name: corner-d6ab68174a01
    - apiVersion: example.org/v1
      kind: Notes
      name: corner-75855f3453cd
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
    message: 'Unready resources: badge-0, badge-1'
    reason: Creating
    status: "False"
    type: Ready
---
apiVersion: example.org/v1
kind: Badge
metadata:
  annotations:
    crossplane.io/composition-resource-name: badge-0
  generateName: corner-
  labels:
    crossplane.io/composite: corner
  name: corner-d6ab68174a01
  ownerReferences:
  - apiVersion: example.org/v1
    blockOwnerDeletion: true
    controller: true
    kind: Shop
    name: corner
    uid: e736def4-96d3-567a-a8cf-f1a75b98bcf6
spec:
  days: mon
  label: ADA-2
  piped: ada-2
---
apiVersion: example.org/v1
kind: Badge
metadata:
  annotations:
    crossplane.io/composition-resource-name: badge-1
  generateName: corner-
  labels:
    crossplane.io/composite: corner
  name: corner-5d420ff38639
  ownerReferences:
  - apiVersion: example.org/v1
    blockOwnerDeletion: true
    controller: true
    kind: Shop
    name: corner
    uid: e736def4-96d3-567a-a8cf-f1a75b98bcf6
spec:
  days: none
  label: BO-0
  piped: bo-0
---
apiVersion: example.org/v1
kind: Notes
metadata:
  annotations:
    crossplane.io/composition-resource-name: notes
  generateName: corner-
  labels:
    crossplane.io/composite: corner
  name: corner-75855f3453cd
  ownerReferences:
  - apiVersion: example.org/v1
    blockOwnerDeletion: true
    controller: true
    kind: Shop
    name: corner
    uid: e736def4-96d3-567a-a8cf-f1a75b98bcf6
spec:
  asText: |
    crossplane:
        compositionRef:
            name: shop
    nothing: null
    ratio: 0.5
    shelves: 3
    staff:
        - days:
            - mon
            - tue
          name: ada
        - days: []
          name: bo
    tags:
        b2: two
        b10: ten
        note: |
            two
            lines
        "on": "yes"
  asYaml:
    b2: two
    b10: ten
    note: |
      two
      lines
    "on": "yes"
  capabilities:
  - CAPABILITY_CAPABILITIES
  - CAPABILITY_REQUIRED_RESOURCES
  - CAPABILITY_CREDENTIALS
  - CAPABILITY_CONDITIONS
  - CAPABILITY_REQUIRED_SCHEMAS
  counted: 3
  either: third
  exact: 0.3
  long: a line that is folded a line that is folded a line that is folded a line that
    is folded a line that is folded a line that is folded a line that is folded a
    line that is folded a line that is folded a line that is folded a line that is
    folded a line that is folded
  merged:
    a:
      x: 1
      "y": 2
  missing: <no value>
  quotedNothing: null
  reread:
    a: "yes"
    b: 1
    c: 8
  shown: '[map[days:[mon tue] name:ada] map[days:[] name:bo]] %!s(int64=3)'
  types: int64 float64 int
---
apiVersion: render.crossplane.io/v1beta1
kind: Result
message: 'Successfully selected composition: shop'
reason: SelectComposition
severity: Normal
---
apiVersion: render.crossplane.io/v1beta1
kind: Result
message: Composed resource "badge-1" is not yet ready
reason: ComposeResources
severity: Normal
---
apiVersion: render.crossplane.io/v1beta1
kind: Result
message: Composed resource "badge-0" is not yet ready
reason: ComposeResources
severity: Normal
---
apiVersion: render.crossplane.io/v1beta1
fields: {}
kind: Context
