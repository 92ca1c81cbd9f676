lib_sources += files(
  'answer.c',
  'arguments.c',
  'call.c',
  'catalog.c',
  'mistakes.c',
  'parameters.c',
  'target.c',
  'unwrapped.c',
)
