subdir('launch')
subdir('config')
subdir('permissions')
lib_sources += files(
  'presentation.c',
)
