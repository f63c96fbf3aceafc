apiVersion: example.org/v1
kind: Shop
metadata:
  name: corner
spec:
  shelves: 3
  ratio: 0.5
  nothing: null
  tags: {b10: ten, b2: two, "on": "yes", note: "two\nlines\n"}
  staff: [{name: ada, days: [mon, tue]}, {name: bo, days: []}]
