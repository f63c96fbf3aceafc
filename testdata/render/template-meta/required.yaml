apiVersion: v1
kind: ConfigMap
metadata: {name: prices, namespace: town, labels: {sort: price}}
data: {loaf: "3"}
