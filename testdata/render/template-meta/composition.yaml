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
        name: function-go-templating
      credentials:
        - {name: oven, source: Secret, secretRef: {name: oven, namespace: town}}
      input:
        apiVersion: gotemplating.fn.crossplane.io/v1beta1
        kind: GoTemplate
        source: Inline
        inline:
          template: |
            apiVersion: meta.gotemplating.fn.crossplane.io/v1alpha1
            kind: ExtraResources
            requirements:
              prices: {apiVersion: v1, kind: ConfigMap, matchLabels: {sort: price}}
              absent: {apiVersion: v1, kind: ConfigMap, matchName: absent}
            ---
            apiVersion: meta.gotemplating.fn.crossplane.io/v1alpha1
            kind: Context
            data:
              example.org/notes: {region: {{ (getCompositeResource .).spec.region }}}
            ---
            apiVersion: meta.gotemplating.fn.crossplane.io/v1alpha1
            kind: ClaimConditions
            conditions:
              - {type: Baking, status: "True", reason: Hot, message: in the oven, target: CompositeAndClaim}
            ---
            apiVersion: meta.gotemplating.fn.crossplane.io/v1alpha1
            kind: CompositeConnectionDetails
            data: {fuel: {{ b64enc "wood" }}}
            ---
            apiVersion: example.org/v1
            kind: Shop
            spec: {dropped: true}
            status:
              oven: {ready: {{ (getResourceCondition "Ready" (getComposedResource . "oven")).Status | quote }}}
              loaf: {{ range getExtraResources . "prices" }}{{ .resource.data.loaf }}{{ end }}
              recipe: {{ (getCredentialData . "oven").recipe | toString }}
              details: {{ getComposedConnectionDetails . "oven" | toJson }}
            ---
            apiVersion: example.org/v1
            kind: Oven
            metadata:
              annotations:
                {{ setResourceNameAnnotation "oven" }}
    - step: second
      functionRef:
        name: function-go-templating
      input:
        apiVersion: gotemplating.fn.crossplane.io/v1beta1
        kind: GoTemplate
        delims: {left: "<<", right: ">>"}
        options: [missingkey=error]
        source: Inline
        inline:
          template: |
            apiVersion: example.org/v1
            kind: Shop
            metadata:
              annotations:
                gotemplating.fn.crossplane.io/ready: "True"
            status:
              oven: {condition: << getResourceCondition "Ready" .observed.resources.oven | toJson | quote >>}
              desired: << toJson .desired | quote >>
              prices: << len (getExtraResourcesFromContext . "prices") >>
