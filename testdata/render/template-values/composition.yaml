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
    - step: template
      functionRef:
        name: function-go-templating
      input:
        apiVersion: gotemplating.fn.crossplane.io/v1beta1
        kind: GoTemplate
        source: Inline
        inline:
          template: |
            {{- define "label" }}{{ .name | upper }}-{{ len .days }}{{ end }}
            {{- $spec := .observed.composite.resource.spec }}
            {{- range $position, $person := $spec.staff }}
            ---
            apiVersion: example.org/v1
            kind: Badge
            metadata:
              annotations:
                {{ setResourceNameAnnotation (printf "badge-%d" $position) }}
            spec:
              label: {{ template "label" $person }}
              piped: {{ include "label" . | lower | quote }}
              days: {{ range .days }}{{ if eq . "tue" }}{{ break }}{{ end }}{{ . }}{{ else }}none{{ end }}
            {{- end }}
            {{- $shared := dict "count" 0 }}
            {{- range $spec.shelves }}{{ $_ := set $shared "count" (add1 $shared.count) }}{{ end }}
            ---
            apiVersion: example.org/v1
            kind: Notes
            metadata:
              annotations:
                gotemplating.fn.crossplane.io/composition-resource-name: notes
                gotemplating.fn.crossplane.io/ready: "True"
            spec:
              counted: {{ $shared.count }}
              missing: {{ $spec.absent.deeper }}
              quotedNothing: {{ $spec.nothing | quote }}
              types: {{ typeOf $spec.shelves }} {{ typeOf $spec.ratio }} {{ typeOf 1 }}
              shown: {{ printf "%v %s" $spec.staff $spec.shelves | quote }}
              either: {{ or $spec.absent "" "third" (fail "never reached") }}
              merged: {{ mergeOverwrite (dict "a" (dict "x" 1)) (dict "a" (dict "y" 2)) | toJson }}
              reread: {{ fromYaml "a: yes\nb: 1.0\nc: 010" | toJson }}
              exact: {{ addf 0.1 0.2 }}
              capabilities: {{ .meta.capabilities | toJson }}
              asText: {{ toYaml $spec | quote }}
              asYaml: {{- toYaml $spec.tags | nindent 4 }}
              long: {{ repeat 12 "a line that is folded " | trim }}
