lib_sources += files(
  'context.c',
  'curl.c',
  'library.c',
  'path.c',
  'regex.c',
  'sqlite.c',
  'tree.c',
)

if host_machine.system() == 'windows'
  lib_sources += files(
    'win32/authorities.c',
    'win32/wide.c',
  )
else
  lib_sources += files(
    'posix/activity.c',
    'posix/attributes.c',
    'posix/authorities.c',
    'posix/cancel.c',
    'posix/capture.c',
    'posix/clock.c',
    'posix/command.c',
    'posix/descriptor.c',
    'posix/file.c',
    'posix/incoming.c',
    'posix/input.c',
    'posix/local_socket.c',
    'posix/pages.c',
    'posix/presence.c',
    'posix/proc_stat.c',
    'posix/process.c',
    'posix/prune.c',
    'posix/random.c',
    'posix/resident.c',
    'posix/self.c',
    'posix/system.c',
  )
endif
