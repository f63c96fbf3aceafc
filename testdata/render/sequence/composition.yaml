apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: shop
spec:
  compositeTypeRef:
    apiVersion: example.org/v1
    kind: Shop
  mode: Pipeline
  pipeline:
    - step: patch
      functionRef:
        name: function-patch-and-transform
      input:
        apiVersion: pt.fn.crossplane.io/v1beta1
        kind: Resources
        resources:
          - {name: settings, base: {apiVersion: v1, kind: ConfigMap}}
          - {name: balancer, base: {apiVersion: v1, kind: Service}}
          - {name: web, base: {apiVersion: apps/v1, kind: Deployment}}
          - {name: migrate, base: {apiVersion: batch/v1, kind: Job}}
          - {name: oven, base: {apiVersion: example.org/v1, kind: Oven}}
          - {name: loaf-1, base: {apiVersion: example.org/v1, kind: Loaf}}
          - {name: loaf-2, base: {apiVersion: example.org/v1, kind: Loaf}}
          - {name: after-job, base: {apiVersion: example.org/v1, kind: Loaf}}
          - {name: after-nothing, base: {apiVersion: example.org/v1, kind: Loaf}}
    - step: ready
      functionRef:
        name: function-auto-ready
    - step: order
      functionRef:
        name: function-sequencer
      input:
        apiVersion: sequencer.fn.crossplane.io/v1beta1
        kind: Input
        enableDeletionSequencing: true
        rules:
          - sequence: [settings, oven, loaf-.*]
          - sequence: [migrate, after-job]
          - sequence: [nothing, after-nothing]
