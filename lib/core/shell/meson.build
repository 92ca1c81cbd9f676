lib_sources += files(
  'shell.c',
  'windows.c',
)
