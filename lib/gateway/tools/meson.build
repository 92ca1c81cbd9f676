lib_sources += files(
  'answer.c',
  'arguments.c',
  'call.c',
  'catalog.c',
  'parameters.c',
  'passage.c',
  'target.c',
)
