apiVersion: meta.pkg.crossplane.io/v1
kind: Configuration
metadata:
  name: databases
spec:
  dependsOn:
    - function: xpkg.crossplane.io/crossplane-contrib/function-patch-and-transform
      version: ">=v0.8.0"
