base: &base {a: 1, &k b: [x, "y\u00e9"]}
more:
  <<: [*base, &inner {c: &n 0x1f}]
  *k : *inner
  *n : !!str 2
