apiVersion: v1
kind: ConfigMap
metadata:
  name: settings-live
  annotations:
    crossplane.io/composition-resource-name: settings
---
apiVersion: v1
kind: Service
metadata:
  name: balancer-live
  annotations:
    crossplane.io/composition-resource-name: balancer
spec: {type: LoadBalancer}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web-live
  annotations:
    crossplane.io/composition-resource-name: web
spec: {replicas: 2}
status: {updatedReplicas: 2, availableReplicas: 2, conditions: [{type: Available, status: "True"}]}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: migrate-live
  annotations:
    crossplane.io/composition-resource-name: migrate
status: {conditions: [{type: Failed, status: "True"}]}
---
apiVersion: example.org/v1
kind: Oven
metadata:
  name: oven-live
  annotations:
    crossplane.io/composition-resource-name: oven
status:
  conditions:
    - {type: Ready, status: "True", reason: Available, lastTransitionTime: "2025-03-04T05:06:07Z"}
