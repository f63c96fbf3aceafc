apiVersion: example.org/v1
kind: Shop
metadata:
  name: corner
  namespace: town
spec:
  region: north
