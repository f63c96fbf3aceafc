# Small stand-ins for two of a provider's kinds.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: instances.rds.aws.upbound.io
spec:
  group: rds.aws.upbound.io
  scope: Cluster
  names: {kind: Instance, plural: instances}
  versions:
    - name: v1beta1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          required: [spec]
          properties:
            spec:
              type: object
              required: [forProvider]
              properties:
                deletionPolicy: {type: string, enum: [Delete, Orphan], default: Delete}
                providerConfigRef:
                  type: object
                  required: [name]
                  properties: {name: {type: string}}
                writeConnectionSecretToRef:
                  type: object
                  required: [name, namespace]
                  properties: {name: {type: string}, namespace: {type: string}}
                forProvider:
                  type: object
                  required: [region]
                  properties:
                    region: {type: string, description: Where the instance runs.}
                    engine: {type: string}
                    engineVersion: {type: string}
                    instanceClass: {type: string}
                    allocatedStorage: {type: number}
                    publiclyAccessible: {type: boolean}
                    subnetIds: {type: array, items: {type: string}}
                    tags: {type: object, additionalProperties: {type: string}}
                    backup:
                      type: object
                      properties: {days: {type: integer}}
                    rules:
                      type: array
                      items:
                        type: object
                        properties: {cidr: {type: string}, port: {type: integer}}
            status:
              type: object
              properties:
                conditions: {type: array, items: {type: object, x-kubernetes-preserve-unknown-fields: true}}
                atProvider:
                  type: object
                  properties:
                    address: {type: string}
                    port: {type: number}
                    status: {type: string}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: subnetgroups.rds.aws.upbound.io
spec:
  group: rds.aws.upbound.io
  scope: Cluster
  names: {kind: SubnetGroup, plural: subnetgroups}
  versions:
    - name: v1beta1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                forProvider:
                  type: object
                  properties:
                    region: {type: string}
                    subnetIds: {type: array, items: {type: string}}
            status:
              type: object
              properties:
                conditions: {type: array, items: {type: object, x-kubernetes-preserve-unknown-fields: true}}
