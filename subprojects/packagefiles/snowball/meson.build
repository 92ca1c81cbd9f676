project('snowball', 'c', version: '2.2.0', default_options: ['c_std=gnu11'])
add_project_arguments('-w', language: 'c')

# The stemmer is written in Snowball, whose compiler runs on the machine that builds.
add_languages('c', native: true)
compiler_sources = []
foreach name : '''
  analyser driver generator generator_ada generator_csharp generator_go generator_java generator_js
  generator_pascal generator_python generator_rust space tokeniser
'''.split()
  compiler_sources += 'compiler' / name + '.c'
endforeach
compiler = executable(
  'snowball',
  compiler_sources,
  c_args: '-w',
  native: true,
  override_options: ['optimization=0'],
)

english = custom_target(
  input: 'algorithms/english.sbl',
  output: ['english.c', 'english.h'],
  command: [compiler, '@INPUT@', '-utf8', '-eprefix', 'english_', '-output', '@OUTDIR@/english'],
)
interface = configure_file(
  input: 'libstemmer/libstemmer_c.in',
  output: 'libstemmer.c',
  configuration: {'MODULES_H': 'only_english.h'},
)

stemmer = static_library(
  'stemmer',
  [english, interface, 'runtime/api.c', 'runtime/utilities.c'],
  include_directories: 'runtime',
  gnu_symbol_visibility: 'hidden',
)
meson.override_dependency(
  'libstemmer',
  declare_dependency(link_with: stemmer, include_directories: include_directories('include', is_system: true)),
)
