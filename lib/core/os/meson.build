lib_sources += files(
  'clock.c',
  'context.c',
  'curl.c',
  'disk.c',
  'file.c',
  'folder.c',
  'incoming.c',
  'input.c',
  'library.c',
  'path.c',
  'presence.c',
  'prune.c',
  'random.c',
  'regex.c',
  'replace.c',
  'self.c',
  'sqlite.c',
)

if host_machine.system() == 'windows'
  lib_sources += files(
    'win32/attributes.c',
    'win32/authorities.c',
    'win32/file.c',
    'win32/input.c',
    'win32/pages.c',
    'win32/private.c',
    'win32/system.c',
    'win32/wide.c',
  )
else
  lib_sources += files(
    'posix/activity.c',
    'posix/attributes.c',
    'posix/authorities.c',
    'posix/cancel.c',
    'posix/capture.c',
    'posix/command.c',
    'posix/descriptor.c',
    'posix/file.c',
    'posix/input.c',
    'posix/local_socket.c',
    'posix/pages.c',
    'posix/proc_stat.c',
    'posix/process.c',
    'posix/resident.c',
    'posix/system.c',
  )
endif
