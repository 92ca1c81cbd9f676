project('curl', 'c', version: '8.14.1', default_options: ['c_std=gnu11'])
add_project_arguments('-w', language: 'c')

cc = meson.get_compiler('c')
include = include_directories('include', is_system: true)

# Every Mac has the library, but a cross compiler lacks its headers.
if host_machine.system() == 'darwin'
  system = cc.find_library('curl', required: false)
  meson.override_dependency('libcurl', declare_dependency(dependencies: system, include_directories: include))
  subdir_done()
endif

# HTTP/1.1 with gzip, TLS and proxies. No path to CA roots is built in.
public_args = '-DCURL_STATICLIB'
args = [public_args, '-DBUILDING_LIBCURL', '-DHAVE_LIBZ', '-DHTTP_ONLY', '-DUSE_IPV6']
foreach feature : '''
  ALTSVC AWS BINDLOCAL CA_SEARCH COOKIES DIGEST_AUTH DOH FORM_API GETOPTIONS HEADERS_API HSTS IPFS
  KERBEROS_AUTH MIME NEGOTIATE_AUTH NETRC NTLM PROGRESS_METER SHA512_256 SHUFFLE_DNS WEBSOCKETS
'''.split()
  args += '-DCURL_DISABLE_' + feature
endforeach
deps = [dependency('zlib')]
system_libraries = []
names = '''
  asyn-base asyn-thrdd bufq bufref cf-h1-proxy cf-haproxy cf-https-connect cf-socket cfilters
  conncache connect content_encoding cshutdn curl_addrinfo curl_endian curl_memrchr curl_threads
  curl_trc cw-out cw-pause dynhds easy escape formdata getenv getinfo hash headers hostip hostip4
  hostip6 hmac http http1 http_chunks http_proxy idn if2ip inet_ntop llist mime mprintf multi multi_ev
  noproxy parsedate progress rand request select sendf setopt sha256 share slist socketpair socks
  speedcheck splay strcase strdup strequal strerror transfer uint-bset uint-hash uint-spbset
  uint-table url urlapi version curlx/base64 curlx/dynbuf curlx/inet_pton curlx/nonblock
  curlx/strparse curlx/timediff curlx/timeval curlx/warnless vauth/vauth vquic/vquic vtls/hostcheck
  vtls/keylog vtls/vtls vtls/vtls_scache vtls/x509asn1
'''

if host_machine.system() == 'windows'
  # curl brings a configuration for Windows. UNICODE makes it read paths as UTF-8.
  args += ['-DUNICODE', '-D_UNICODE', '-DUSE_SCHANNEL', '-DUSE_WINDOWS_SSPI', '-D_WIN32_WINNT=0x0A00']
  foreach name : ['advapi32', 'bcrypt', 'crypt32', 'iphlpapi', 'secur32', 'ws2_32']
    system_libraries += cc.find_library(name)
  endforeach
  names += '''
    curl_sspi socks_sspi system_win32 curlx/multibyte curlx/version_win32 curlx/winapi
    vtls/schannel vtls/schannel_verify
  '''
else
  config = {'CURL_OS': '"@0@"'.format(host_machine.system()), 'SIZEOF_CURL_OFF_T': 8}
  foreach type : ['int', 'long', 'off_t', 'size_t', 'time_t']
    config += {'SIZEOF_' + type.to_upper(): cc.sizeof(type, prefix: '#include <sys/types.h>')}
  endforeach
  # What every POSIX system of today has.
  foreach name : '''
    ARPA_INET_H ATOMIC BASENAME BOOL_T CLOCK_GETTIME_MONOTONIC FCNTL FCNTL_H FCNTL_O_NONBLOCK
    FREEADDRINFO GETADDRINFO GETADDRINFO_THREADSAFE GETPEERNAME GETSOCKNAME GETTIMEOFDAY GMTIME_R
    IF_NAMETOINDEX INET_NTOP INET_PTON LIBGEN_H LONGLONG MSG_NOSIGNAL NETDB_H NETINET_IN_H
    NETINET_TCP_H NET_IF_H POLL POLL_H POSIX_STRERROR_R PTHREAD_H RECV SA_FAMILY_T SCHED_YIELD SELECT
    SEND SOCKADDR_IN6_SIN6_SCOPE_ID SOCKET SOCKETPAIR STDATOMIC_H STDBOOL_H STDINT_H STRCASECMP STRDUP
    STRERROR_R STRINGS_H STRUCT_SOCKADDR_STORAGE STRUCT_TIMEVAL SUSECONDS_T SYS_SELECT_H SYS_SOCKET_H
    SYS_STAT_H SYS_TIME_H SYS_TYPES_H SYS_UN_H UNISTD_H
  '''.split()
    config += {'HAVE_' + name: 1}
  endforeach
  configure_file(output: 'curl_config.h', configuration: config)
  args += ['-DHAVE_CONFIG_H', '-DSTDC_HEADERS', '-DUSE_MBEDTLS', '-DUSE_THREADS_POSIX', '-DUSE_UNIX_SOCKETS']
  deps += [subproject('mbedtls').get_variable('mbedtls_dep'), dependency('threads')]
  names += 'vtls/cipher_suite vtls/mbedtls vtls/mbedtls_threadlock'
endif

# Most of each file is headers, so they compile much faster as one. Meson 1.0 cannot put a unity
# build of its own into an installed library.
lines = []
foreach name : names.split()
  lines += '#include "@0@.c"'.format(name)
endforeach
source = configure_file(input: 'all.c.in', output: 'all.c', configuration: {'lines': '\n'.join(lines)})

curl = static_library(
  'curl',
  source,
  c_args: args,
  dependencies: deps,
  include_directories: [include, 'lib'],
  gnu_symbol_visibility: 'hidden',
  override_options: get_option('optimization') in ['2', '3'] ? ['optimization=s'] : [],
)
meson.override_dependency(
  'libcurl',
  declare_dependency(
    link_with: curl,
    compile_args: public_args,
    # libmcpw.a takes in curl's objects, so its users must link what those need.
    dependencies: system_libraries,
    include_directories: include,
  ),
)
