lib_sources += files(
  'lines.c',
  'listener.c',
  'loop.c',
  'stream.c',
  'watch.c',
  'work.c',
)
