lib_sources += files(
  'catalogue.c',
  'fields.c',
  'hidden.c',
  'inspection.c',
  'keywords.c',
  'lint.c',
  'names.c',
  'patterns.c',
  'portability.c',
  'stack.c',
  'verbs.c',
  'waste.c',
)
