lib_sources += files(
  'cache.c',
  'definitions.c',
  'entries.c',
  'forward.c',
  'lists.c',
  'pool.c',
  'questions.c',
  'upstream.c',
)
