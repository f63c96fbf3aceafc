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
    - step: patch
      functionRef:
        name: function-patch-and-transform
      input:
        apiVersion: pt.fn.crossplane.io/v1beta1
        kind: Resources
        resources:
          - name: till
            base: {apiVersion: example.org/v1, kind: Till}
            patches:
              - fromFieldPath: spec.count
                toFieldPath: spec.floatAsInteger
                transforms:
                  - {type: string, string: {type: Format, fmt: "%d"}}
              - fromFieldPath: spec.count
                toFieldPath: spec.converted
                transforms:
                  - {type: convert, convert: {toType: int64}}
                  - {type: string, string: {type: Format, fmt: "%03d"}}
              - fromFieldPath: spec.bytes
                toFieldPath: spec.exponent
                transforms:
                  - {type: string, string: {type: Format, fmt: "%v"}}
              - fromFieldPath: spec.bytes
                toFieldPath: spec.digits
                transforms:
                  - {type: convert, convert: {toType: string}}
              - fromFieldPath: spec.size
                toFieldPath: spec.tooFew
                transforms:
                  - {type: string, string: {type: Format, fmt: "%s-%s"}}
              - fromFieldPath: spec.size
                toFieldPath: spec.tooMany
                transforms:
                  - {type: string, string: {type: Format, fmt: plain}}
              - fromFieldPath: spec.tags
                toFieldPath: spec.shownMap
                transforms:
                  - {type: string, string: {type: Format, fmt: "%s"}}
              - fromFieldPath: spec.ratio
                toFieldPath: spec.multiplied
                transforms:
                  - {type: math, math: {type: Multiply, multiply: 4}}
              - fromFieldPath: spec.ratio
                toFieldPath: spec.notClamped
                transforms:
                  - {type: math, math: {type: ClampMax, clampMax: 2}}
              - fromFieldPath: spec.count
                toFieldPath: spec.clamped
                transforms:
                  - {type: math, math: {type: ClampMin, clampMin: 5}}
              - fromFieldPath: spec.size
                toFieldPath: spec.mapped
                transforms:
                  - {type: map, map: {small: {cores: 1}, large: {cores: 8}}}
              - fromFieldPath: spec.size
                toFieldPath: spec.matched
                transforms:
                  - {type: match, match: {patterns: [{type: literal, literal: big, result: 1}, {type: regexp, regexp: ^sm, result: 2}]}}
              - fromFieldPath: spec.arn
                toFieldPath: spec.unmatched
                transforms:
                  - {type: match, match: {patterns: [{type: literal, literal: big, result: 1}]}}
              - fromFieldPath: spec.arn
                toFieldPath: spec.account
                transforms:
                  - {type: string, string: {type: Regexp, regexp: {match: '::(\d+):', group: 1}}}
              - fromFieldPath: spec.arn
                toFieldPath: spec.trimmed
                transforms:
                  - {type: string, string: {type: TrimPrefix, trim: "arn:"}}
                  - {type: string, string: {type: TrimSuffix, trim: /baker}}
              - fromFieldPath: spec.arn
                toFieldPath: spec.replaced
                transforms:
                  - {type: string, string: {type: Replace, replace: {search: ":", replace: _}}}
                  - {type: string, string: {type: Convert, convert: ToUpper}}
              - fromFieldPath: spec.zones
                toFieldPath: spec.joined
                transforms:
                  - {type: string, string: {type: Join, join: {separator: ", "}}}
              - fromFieldPath: spec.tags
                toFieldPath: spec.json
                transforms:
                  - {type: string, string: {type: Convert, convert: ToJson}}
              - fromFieldPath: spec.tags
                toFieldPath: spec.sha1
                transforms:
                  - {type: string, string: {type: Convert, convert: ToSha1}}
              - fromFieldPath: spec.size
                toFieldPath: spec.sha512
                transforms:
                  - {type: string, string: {type: Convert, convert: ToSha512}}
              - fromFieldPath: spec.size
                toFieldPath: spec.adler
                transforms:
                  - {type: string, string: {type: Convert, convert: ToAdler32}}
              - fromFieldPath: spec.size
                toFieldPath: spec.roundTrip
                transforms:
                  - {type: string, string: {type: Convert, convert: ToBase64}}
                  - {type: string, string: {type: Convert, convert: FromBase64}}
              - fromFieldPath: spec.memory
                toFieldPath: spec.memory
                transforms:
                  - {type: convert, convert: {toType: float64, format: quantity}}
              - fromFieldPath: spec.cpu
                toFieldPath: spec.cpu
                transforms:
                  - {type: convert, convert: {toType: float64, format: quantity}}
              - fromFieldPath: spec.open
                toFieldPath: spec.flag
                transforms:
                  - {type: convert, convert: {toType: int}}
              - fromFieldPath: spec.document
                toFieldPath: spec.parsed
                transforms:
                  - {type: convert, convert: {toType: object, format: json}}
