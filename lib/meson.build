# Each library comes from the system, or else is built from its wrap in subprojects/.
system = host_machine.system()
lib_args = ['-DMCPW_BUILDING_LIBRARY', '-DMCPW_VERSION_STRING="@0@"'.format(meson.project_version())]
lib_deps = [
  dependency('jansson', version: '>= 2.13'),
  dependency('libutf8proc'),
  dependency('libmd'),
  # Its macros for Windows would trip our warnings.
  dependency('libuv', version: '>= 1.44.2', include_type: 'system'),
  cc.find_library('m'),
]
if system == 'windows'
  foreach name : ['advapi32', 'crypt32', 'ws2_32']
    lib_deps += cc.find_library(name)
  endforeach
else
  lib_deps += [dependency('threads'), dependency('dl')]
endif

# These can be loaded at their first use. Some systems have them without a pkg-config file.
loadable = {
  'curl': {'package': 'libcurl', 'version': '>= 7.68', 'library': 'curl', 'header': 'curl/curl.h'},
  'pcre2': {'package': 'libpcre2-8', 'version': '>= 10.34'},
  'sqlite': {'package': 'sqlite3', 'library': 'sqlite3', 'header': 'sqlite3.h'},
  'stemmer': {'package': 'libstemmer', 'library': 'stemmer', 'header': 'libstemmer.h'},
  'yaml': {'package': 'yaml-0.1', 'library': 'yaml', 'header': 'yaml.h'},
}
loadable_deps = {}
foreach name, about : loadable
  version = about.get('version', [])
  # Unless the user forces it, a dependency that is not required does not fall back on its wrap.
  dep = dependency(about['package'], version: version, required: false)
  if not dep.found() and 'library' in about
    dep = cc.find_library(about['library'], has_headers: about['header'], required: false)
  endif
  if not dep.found()
    dep = dependency(about['package'], version: version)
  endif
  loadable_deps += {name: dep}

  # For a library that is part of macOS, the wrap only gives the headers.
  is_from_wrap = dep.type_name() == 'internal'
  is_built = is_from_wrap and not (system == 'darwin' and name in ['curl', 'sqlite'])
  is_linked = is_built or system == 'windows' or get_option('curl') == 'link'
  lib_args += '-DMW_LINKS_@0@=@1@'.format(name.to_upper(), is_linked.to_int())
  if is_linked
    lib_deps += dep
  elif is_from_wrap
    lib_deps += dep.partial_dependency(includes: true)
  elif dep.type_name() == 'pkgconfig'
    # Not a partial dependency, which would put the library and all it needs into mcpw.pc.
    lib_args += '-idirafter' + dep.get_variable('includedir', default_value: '/usr/include')
  endif
endforeach
curl = loadable_deps['curl']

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

# Meson takes zig's linker for GNU's, and so would name the dylib after its place in the build.
lib_link_args = []
if system == 'darwin' and cc.get_linker_id() == 'ld.zigcc'
  major = meson.project_version().split('.')[0]
  lib_link_args += '-Wl,-install_name,@rpath/libmcpw.' + major + '.dylib'
endif

libmcpw = both_libraries(
  'mcpw',
  lib_sources,
  c_args: lib_args,
  link_args: lib_link_args,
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
