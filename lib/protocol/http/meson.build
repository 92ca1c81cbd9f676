lib_sources += files(
  'header.c',
  'http.c',
  'network.c',
  'pool.c',
  'url.c',
)
