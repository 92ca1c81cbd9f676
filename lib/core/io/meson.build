lib_sources += files(
  'lines.c',
  'listener.c',
  'loop.c',
  'stream.c',
  'watch.c',
  'work.c',
)
lib_sources += files(host_machine.system() == 'windows' ? 'win32/direct.c' : 'posix/direct.c')
