apiVersion: apiextensions.crossplane.io/v1
kind: CompositeResourceDefinition
metadata:
  name: xdatabases.platform.example.org
spec:
  group: platform.example.org
  names:
    kind: XDatabase
    plural: xdatabases
  claimNames:
    kind: Database
    plural: databases
  versions:
    - name: v1alpha1
      served: true
      referenceable: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              required: [parameters]
              properties:
                parameters:
                  type: object
                  required: [region, size]
                  properties:
                    region:
                      type: string
                    size:
                      type: string
                      enum: [small, medium, large]
                      default: small
                    storageGB:
                      type: integer
                      minimum: 20
                    public:
                      type: boolean
                    subnets:
                      type: array
                      items:
                        type: string
                    tags:
                      type: object
                      additionalProperties:
                        type: string
                    # <property>
            status:
              type: object
              properties:
                address:
                  type: string
                port:
                  type: integer
