apiVersion: v1
kind: Secret
metadata: {name: oven, namespace: town}
data: {recipe: cnll}
