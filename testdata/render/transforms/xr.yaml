apiVersion: example.org/v1
kind: Shop
metadata:
  name: corner
spec:
  count: 3
  bytes: 20000000
  ratio: 2.75
  size: small
  arn: arn:aws:iam::1234:role/baker
  zones: [a, b, c]
  tags: {team: <bread>, floor: 2}
  memory: 1.5Gi
  cpu: 300m
  open: true
  document: '{"a": [1, 2.5, null]}'
