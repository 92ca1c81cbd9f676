lib_sources += files(
  'arena.c',
  'base64.c',
  'buf.c',
  'date.c',
  'digest.c',
  'encoding.c',
  'error.c',
  'map.c',
  'str.c',
  'unicode.c',
)
