project('libmd', 'c', version: '1.1.0', default_options: ['c_std=gnu11'])
add_project_arguments('-w', language: 'c')

configure_file(
  output: 'config.h',
  configuration: {'HAVE_UNISTD_H': 1, 'WORDS_BIGENDIAN': host_machine.endian() == 'big'},
)

include = include_directories('include', is_system: true)
md = static_library(
  'md',
  ['src/sha1.c', 'src/sha1hl.c', 'src/sha2.c', 'src/sha256hl.c'],
  # The first leaves out SHA-224 and its like, whose aliases a dylib would export.
  c_args: ['-DSHA2_SMALL', '-DSHA2_UNROLL_TRANSFORM'],
  include_directories: include,
  gnu_symbol_visibility: 'hidden',
)
meson.override_dependency('libmd', declare_dependency(link_with: md, include_directories: include))
