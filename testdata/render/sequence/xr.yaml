apiVersion: example.org/v1
kind: Shop
metadata:
  name: corner
spec: {}
