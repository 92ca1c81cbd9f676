lib_sources += files(
  'agents.c',
  'guard.c',
  'hooks.c',
  'names.c',
  'read.c',
  'regex.c',
  'shown.c',
)
