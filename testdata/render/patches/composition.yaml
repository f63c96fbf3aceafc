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
    - step: first
      functionRef:
        name: function-patch-and-transform
      input:
        apiVersion: pt.fn.crossplane.io/v1beta1
        kind: Resources
        environment:
          patches:
            - {type: FromCompositeFieldPath, fromFieldPath: spec.shelves, toFieldPath: shop.shelves}
            - {type: ToCompositeFieldPath, fromFieldPath: shop.shelves, toFieldPath: status.shelves}
        patchSets:
          - name: common
            patches:
              - {fromFieldPath: spec.region}
              - {fromFieldPath: spec.absent, toFieldPath: spec.skipped}
        resources:
          - name: oven
            base:
              apiVersion: example.org/v1
              kind: Oven
              spec:
                kept: {team: cake, note: old}
                forced: {team: cake, note: old}
                days: [tue, sun]
                trays: [{region: ""}, {other: 1}, {region: south}]
            patches:
              - {type: PatchSet, patchSetName: common}
              - {fromFieldPath: spec.tags, toFieldPath: spec.kept, policy: {toFieldPath: MergeObjects}}
              - {fromFieldPath: spec.tags, toFieldPath: spec.forced, policy: {toFieldPath: ForceMergeObjects}}
              - {fromFieldPath: spec.days, policy: {toFieldPath: MergeObjectsAppendArrays}}
              - {fromFieldPath: spec.region, toFieldPath: "spec.trays[*].region"}
              - {fromFieldPath: spec.region, toFieldPath: "spec.gaps[2][example.org/key]"}
              - type: CombineFromEnvironment
                toFieldPath: spec.integerInEnvironment
                combine: {strategy: string, string: {fmt: "%d"}, variables: [{fromFieldPath: shop.shelves}]}
              - type: CombineFromComposite
                toFieldPath: metadata.labels.owner
                combine: {strategy: string, string: {fmt: "%[2]s.%[1]s"}, variables: [{fromFieldPath: spec.region}, {fromFieldPath: spec.tags.owner}]}
          - name: waits
            base: {apiVersion: example.org/v1, kind: Sign}
            patches:
              - {fromFieldPath: status.address, toFieldPath: spec.text, policy: {fromFieldPath: Required}}
          - name: loses-labels
            base: {apiVersion: example.org/v1, kind: Door, metadata: {name: door, labels: {side: front}}, status: {open: true}}
            patches:
              - {fromFieldPath: spec.shelves, toFieldPath: metadata.labels.shelves}
    - step: second
      functionRef:
        name: function-patch-and-transform
      input:
        apiVersion: pt.fn.crossplane.io/v1beta1
        kind: Resources
        resources:
          - name: oven
            patches:
              - type: CombineFromEnvironment
                toFieldPath: spec.floatInLaterStep
                combine: {strategy: string, string: {fmt: "%d"}, variables: [{fromFieldPath: shop.shelves}]}
