apiVersion: example.org/v1
kind: Oven
metadata:
  name: oven-live
  annotations:
    crossplane.io/composition-resource-name: oven
spec:
  writeConnectionSecretToRef: {name: oven, namespace: town}
status:
  conditions:
    - {type: Ready, status: "True", reason: Available, lastTransitionTime: "2025-03-04T05:06:07Z"}
