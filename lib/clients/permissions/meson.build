lib_sources += files(
  'agents.c',
  'commands.c',
  'permissions.c',
  'hooks.c',
  'names.c',
  'read.c',
  'shown.c',
  'yaml.c',
)
