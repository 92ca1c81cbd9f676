lib_sources += files(
  'lines.c',
  'loop.c',
  'work.c',
)
