lib_sources += files(
  'arena.c',
  'base64.c',
  'buf.c',
  'date.c',
  'digest.c',
  'encoding.c',
  'error.c',
  'map.c',
  'sort.c',
  'str.c',
  'unicode.c',
)
