lib_sources += files(
  'shell.c',
)
