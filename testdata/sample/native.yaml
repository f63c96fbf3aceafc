apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: database-native
spec:
  compositeTypeRef:
    apiVersion: platform.example.org/v1alpha1
    kind: XDatabase
  resources:
    # <native-resource>
