lib_sources += files(
  'failure.c',
  'header.c',
  'http.c',
  'network.c',
  'pool.c',
  'route.c',
  'trust.c',
  'url.c',
)
