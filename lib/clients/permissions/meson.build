lib_sources += files(
  'agents.c',
  'permissions.c',
  'hooks.c',
  'names.c',
  'read.c',
  'shown.c',
)
