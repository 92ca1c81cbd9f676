project('zlib', 'c', version: '1.3.1', default_options: ['c_std=gnu11'])
add_project_arguments('-w', language: 'c')

# curl only inflates.
zlib = static_library(
  'z',
  ['adler32.c', 'crc32.c', 'inffast.c', 'inflate.c', 'inftrees.c', 'zutil.c'],
  gnu_symbol_visibility: 'hidden',
)
meson.override_dependency(
  'zlib',
  declare_dependency(link_with: zlib, include_directories: include_directories('.', is_system: true)),
)
