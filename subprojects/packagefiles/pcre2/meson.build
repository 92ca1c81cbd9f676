project('pcre2', 'c', version: '10.46', default_options: ['c_std=gnu11'])
add_project_arguments('-w', language: 'c')

fs = import('fs')
header = fs.copyfile('src/pcre2.h.generic', 'pcre2.h')
sources = [
  header,
  fs.copyfile('src/config.h.generic', 'config.h'),
  fs.copyfile('src/pcre2_chartables.c.dist', 'pcre2_chartables.c'),
]
# Compiling and matching, without the JIT and the other matchers.
foreach name : '''
  auto_possess chkdint compile compile_class context error extuni find_bracket match match_data
  newline ord2utf script_run string_utils study tables ucd valid_utf xclass
'''.split()
  sources += 'src/pcre2_' + name + '.c'
endforeach

args = '-DPCRE2_STATIC'
pcre2 = static_library(
  'pcre2-8',
  sources,
  c_args: [args, '-DHAVE_CONFIG_H', '-DHAVE_MEMMOVE', '-DPCRE2_CODE_UNIT_WIDTH=8', '-DSUPPORT_UNICODE'],
  include_directories: 'src',
  gnu_symbol_visibility: 'hidden',
)
meson.override_dependency(
  'libpcre2-8',
  declare_dependency(
    link_with: pcre2,
    sources: header,
    compile_args: args,
    include_directories: include_directories('.', is_system: true),
  ),
)
