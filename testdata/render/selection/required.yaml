apiVersion: apiextensions.crossplane.io/v1beta1
kind: EnvironmentConfig
metadata: {name: base, labels: {kind: base}}
data: {tax: {rate: 7, name: vat}, currency: euro}
---
apiVersion: apiextensions.crossplane.io/v1beta1
kind: EnvironmentConfig
metadata: {name: hill, labels: {region: north}}
data: {rank: 2, tax: {rate: 9}}
---
apiVersion: apiextensions.crossplane.io/v1beta1
kind: EnvironmentConfig
metadata: {name: lake, labels: {region: north}}
data: {rank: 1, tax: {rate: 8}, boats: true}
---
apiVersion: apiextensions.crossplane.io/v1beta1
kind: EnvironmentConfig
metadata: {name: moor, labels: {region: north}}
data: {rank: 3, tax: {rate: 0}}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: prices, namespace: town, labels: {sort: price}}
data: {loaf: "3"}
