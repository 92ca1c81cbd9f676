project('libuv', 'c', version: '1.50.0', default_options: ['c_std=gnu11'])
add_project_arguments('-w', language: 'c')

cc = meson.get_compiler('c')
system = host_machine.system()

# Left to itself, UV_EXTERN would export libuv's functions from our shared library.
args = ['-DUV_EXTERN=']
deps = [dependency('threads')]
common = '''
  fs-poll idna inet random strscpy strtok thread-common threadpool timer uv-common
  uv-data-getter-setters version
'''
unix = '''
  async core dl fs getaddrinfo getnameinfo loop loop-watcher pipe poll process proctitle
  random-devurandom signal stream tcp thread tty udp
'''
if system == 'windows'
  args += ['-DWIN32_LEAN_AND_MEAN', '-D_WIN32_WINNT=0x0A00', '-D_CRT_DECLARE_NONSTDC_NAMES=0']
  deps = []
  foreach name : 'advapi32 dbghelp iphlpapi ole32 psapi shell32 user32 userenv ws2_32'.split()
    deps += cc.find_library(name)
  endforeach
  own = '''
    async core detect-wakeup dl error fs fs-event getaddrinfo getnameinfo handle loop-watcher pipe
    poll process process-stdio signal snprintf stream tcp thread tty udp util winapi winsock
  '''
elif system == 'darwin'
  args += ['-D_DARWIN_UNLIMITED_SELECT=1', '-D_DARWIN_USE_64_BIT_INODE=1']
  own = unix + 'bsd-ifaddrs darwin darwin-proctitle fsevents kqueue random-getentropy'
elif system == 'linux'
  args += '-D_GNU_SOURCE'
  deps += dependency('dl')
  own = unix + 'linux procfs-exepath random-getrandom random-sysctl-linux'
else
  error('This wrap builds for Linux, macOS and Windows. Install libuv from your system.')
endif

sources = []
foreach folder, names : {'src': common, (system == 'windows' ? 'src/win' : 'src/unix'): own}
  foreach name : names.split()
    sources += folder / name + '.c'
  endforeach
endforeach

include = include_directories('include', is_system: true)
uv = static_library(
  'uv',
  sources,
  c_args: [args, '-fno-strict-aliasing'],
  dependencies: deps,
  include_directories: [include, 'src'],
  gnu_symbol_visibility: 'hidden',
  override_options: get_option('optimization') in ['2', '3'] ? ['optimization=s'] : [],
)
uv_dep = declare_dependency(link_with: uv, include_directories: include)
meson.override_dependency('libuv', uv_dep)
meson.override_dependency('libuv-static', uv_dep)
