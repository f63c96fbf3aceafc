apiVersion: example.org/v1
kind: Oven
metadata:
  name: oven-live
  namespace: town
  annotations:
    crossplane.io/composition-resource-name: oven
spec:
  writeConnectionSecretToRef: {name: oven}
status:
  conditions:
    - {type: Ready, status: "True", reason: Available, lastTransitionTime: "2025-03-04T05:06:07Z"}
  heat: 220
  state: hot
---
apiVersion: example.org/v1
kind: Till
metadata:
  name: till-live
  namespace: town
  annotations:
    crossplane.io/composition-resource-name: till
status: {coins: 3}
---
apiVersion: example.org/v1
kind: Sign
metadata:
  name: sign-live
  namespace: town
  annotations:
    crossplane.io/composition-resource-name: sign
status: {lit: true, text: open}
