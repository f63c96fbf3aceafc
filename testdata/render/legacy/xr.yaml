apiVersion: example.org/v1
kind: Shop
metadata:
  name: corner-x7k2p
  labels: {crossplane.io/claim-name: corner, crossplane.io/claim-namespace: town}
spec:
  shelves: [{}, {depth: 9}]
  region: null
