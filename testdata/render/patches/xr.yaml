apiVersion: example.org/v1
kind: Shop
metadata:
  name: a-shop-with-a-name-so-long-that-generated-names-are-cut-short
  generation: 4
spec:
  region: north
  shelves: 12
  tags: {team: bread, owner: ada, note: ""}
  days: [mon, tue]
