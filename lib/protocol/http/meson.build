lib_sources += files(
  'failure.c',
  'header.c',
  'http.c',
  'network.c',
  'pool.c',
  'route.c',
  'url.c',
)
