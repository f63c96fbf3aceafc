# The node on which each rule of expressions.txt stands, and its value.
schema:
  type: object
  properties:
    s: {type: string, maxLength: 40}
    e: {type: string, maxLength: 40}
    u: {type: string, maxLength: 40}
    absent: {type: string, maxLength: 40}
    def: {type: string, maxLength: 40, default: fallback}
    nul: {type: string, maxLength: 40, nullable: true}
    i: {type: integer}
    d: {type: number}
    whole: {type: number}
    b: {type: boolean}
    port: {x-kubernetes-int-or-string: true}
    pct: {x-kubernetes-int-or-string: true}
    at: {type: string, format: date-time}
    day: {type: string, format: date}
    ttl: {type: string, format: duration}
    raw: {type: string, format: byte, maxLength: 40}
    l: {type: array, maxItems: 9, items: {type: string, maxLength: 9}}
    nums: {type: array, maxItems: 9, items: {type: integer}}
    none: {type: array, maxItems: 9, items: {type: integer}}
    set: {type: array, maxItems: 9, x-kubernetes-list-type: set, items: {type: integer}}
    m: {type: object, maxProperties: 9, additionalProperties: {type: string, maxLength: 9}}
    o: {type: object, properties: {a: {type: integer}, z: {type: integer}, inner: {type: integer, default: 7}}}
    objs: {type: array, maxItems: 9, items: {type: object, properties: {name: {type: string, maxLength: 9}, w: {type: integer, default: 1}}}}
    a-b: {type: integer}
    a.b: {type: integer}
    a_b: {type: integer}
    a__b: {type: integer}
    namespace: {type: string, maxLength: 9}
    free: {x-kubernetes-preserve-unknown-fields: true}
    kept: {type: object, x-kubernetes-preserve-unknown-fields: true}
    long: {type: string}
    many: {type: array, items: {type: string}}
    counts: {type: array, items: {type: integer}}
    labels: {type: object, additionalProperties: {type: string}}
value:
  s: Hello World
  e: ""
  u: héllo
  nul: null
  i: 5
  d: 2.5
  whole: 3
  b: true
  port: 80
  pct: 50%
  at: "2024-02-29T23:30:15.250+02:00"
  day: "2024-03-01"
  ttl: 90m
  raw: aGk=
  l: [a, b, c, b]
  nums: [3, 1, 2]
  none: []
  set: [1, 2]
  m: {k: v, x.y/z: w}
  o: {a: 1}
  objs: [{name: p}, {name: q, w: 2}, {name: p, w: 1}]
  a-b: 1
  a.b: 2
  a_b: 3
  a__b: 4
  namespace: ns
  free: {x: 1}
  kept: {x: 1}
  long: text
  many: [ab]
  counts: [1]
  labels: {a: b}
