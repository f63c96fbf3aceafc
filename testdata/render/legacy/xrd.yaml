apiVersion: apiextensions.crossplane.io/v1
kind: CompositeResourceDefinition
metadata:
  name: shops.example.org
spec:
  group: example.org
  names: {kind: Shop, plural: shops}
  versions:
    - name: v1
      served: true
      referenceable: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                region: {type: string, default: north}
                hours: {type: object, default: {}, properties: {from: {type: integer, default: 7}}}
                shelves: {type: array, items: {type: object, properties: {depth: {type: integer, default: 40}}}}
