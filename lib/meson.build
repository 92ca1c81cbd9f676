# Headers are always needed; the libraries themselves only with -Dcurl=link.
curl = dependency('libcurl', version: '>= 7.68')
stemmer = cc.find_library('stemmer', has_headers: 'libstemmer.h')
pcre = dependency('libpcre2-8', version: '>= 10.34')
sqlite = cc.find_library('sqlite3', has_headers: 'sqlite3.h')
lib_args = ['-DMCPW_VERSION_STRING="@0@"'.format(meson.project_version())]
lib_deps = [
  dependency('jansson', version: '>= 2.13'),
  dependency('libutf8proc'),
  dependency('libmd'),
  dependency('libuv', version: '>= 1.44.2'),
  cc.find_library('m'),
  dependency('threads'),
  dependency('dl', required: host_machine.system() != 'windows'),
]
lib_args += '-DMCPW_BUILDING_LIBRARY'
foreach name : ['CURL', 'PCRE2', 'SQLITE', 'STEMMER']
  lib_args += '-DMW_LINKS_@0@=@1@'.format(name, (get_option('curl') == 'link').to_int())
endforeach
if get_option('curl') == 'link'
  lib_deps += [curl, pcre, sqlite, stemmer]
else
  # Not a partial dependency, which would put libcurl and all it needs into mcpw.pc.
  lib_args += '-idirafter' + curl.get_variable(pkgconfig: 'includedir', default_value: '/usr/include')
  lib_args += '-idirafter' + pcre.get_variable(pkgconfig: 'includedir', default_value: '/usr/include')
endif

private_include = include_directories('.')

# docs/architecture.md says which folder may include which.
lib_sources = []
# Text files that become C strings, by the name of their variable.
embedded_texts = {}
subdir('core')
subdir('text')
subdir('clients')
subdir('protocol')
subdir('gateway')
subdir('commands')

foreach name, path : embedded_texts
  text = import('fs').read(path)
  # A question mark could start a trigraph.
  foreach special : ['\\', '"', '?']
    text = text.replace(special, '\\' + special)
  endforeach
  lib_sources += configure_file(
    input: 'embedded.c.in',
    output: name + '.c',
    configuration: {
      'name': name,
      'file': import('fs').name(path),
      'text': text.replace('\n', '\\n"\n    "'),
    },
  )
endforeach

libmcpw = both_libraries(
  'mcpw',
  lib_sources,
  c_args: lib_args,
  dependencies: lib_deps,
  include_directories: [public_include, private_include],
  gnu_symbol_visibility: 'hidden',
  version: meson.project_version(),
  install: not is_wheel,
)

mcpw_dep = declare_dependency(link_with: libmcpw, include_directories: public_include)
mcpw_static_dep = declare_dependency(
  link_with: libmcpw.get_static_lib(),
  include_directories: public_include,
)
meson.override_dependency('mcpw', mcpw_dep)
