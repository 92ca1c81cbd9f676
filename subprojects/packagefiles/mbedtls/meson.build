project('mbedtls', 'c', version: '3.6.6', default_options: ['c_std=gnu11'])
add_project_arguments('-w', language: 'c')

# A client for TLS 1.2 and 1.3, with forward secrecy only.
features = {
  'system': '''
    ENTROPY_HARDWARE_ALT ERROR_C FS_IO HAVE_ASM HAVE_TIME HAVE_TIME_DATE NO_PLATFORM_ENTROPY
    PLATFORM_C THREADING_C THREADING_PTHREAD VERSION_C
  ''',
  'ciphers': 'AES_C AESCE_C AESNI_C CHACHA20_C CHACHAPOLY_C CIPHER_C GCM_C POLY1305_C',
  # Some trusted roots still sign themselves with SHA-1.
  'hashes': 'HKDF_C MD_C SHA1_C SHA224_C SHA256_C SHA384_C SHA512_C',
  'keys': '''
    BIGNUM_C CTR_DRBG_C ECDH_C ECDSA_C ECP_C ECP_DP_CURVE25519_ENABLED ECP_DP_SECP256R1_ENABLED
    ECP_DP_SECP384R1_ENABLED ECP_DP_SECP521R1_ENABLED ECP_NIST_OPTIM ENTROPY_C PK_C PK_PARSE_C
    PK_WRITE_C PKCS1_V15 PKCS1_V21 PSA_CRYPTO_C PSA_KEY_STORE_DYNAMIC RSA_C
  ''',
  'certificates': '''
    ASN1_PARSE_C ASN1_WRITE_C BASE64_C OID_C PEM_PARSE_C X509_CRT_PARSE_C X509_RSASSA_PSS_SUPPORT
    X509_USE_C
  ''',
  'protocol': '''
    KEY_EXCHANGE_ECDHE_ECDSA_ENABLED KEY_EXCHANGE_ECDHE_RSA_ENABLED SSL_ALL_ALERT_MESSAGES SSL_ALPN
    SSL_CLI_C SSL_EXTENDED_MASTER_SECRET SSL_KEEP_PEER_CERTIFICATE SSL_PROTO_TLS1_2 SSL_PROTO_TLS1_3
    SSL_SERVER_NAME_INDICATION SSL_TLS1_3_COMPATIBILITY_MODE
    SSL_TLS1_3_KEY_EXCHANGE_MODE_EPHEMERAL_ENABLED SSL_TLS_C
  ''',
}
config = {}
foreach group, names : features
  foreach name : names.split()
    config += {'MBEDTLS_' + name: true}
  endforeach
endforeach
configure_file(output: 'client_config.h', configuration: config)

sources = ['getentropy.c', 'tls12_client.c']
foreach name : '''
  aes aesce aesni asn1parse asn1write base64 bignum bignum_core chacha20 chachapoly cipher
  cipher_wrap constant_time ctr_drbg ecdh ecdsa ecp ecp_curves entropy error gcm hkdf md oid pem pk
  pk_ecc pk_wrap pkparse pkwrite platform platform_util poly1305 psa_crypto psa_crypto_aead
  psa_crypto_cipher psa_crypto_client psa_crypto_driver_wrappers_no_static psa_crypto_ecp
  psa_crypto_hash psa_crypto_mac psa_crypto_random psa_crypto_rsa psa_crypto_slot_management
  psa_util rsa rsa_alt_helpers sha1 sha256 sha512 ssl_ciphersuites ssl_client ssl_msg ssl_tls
  ssl_tls13_client ssl_tls13_generic ssl_tls13_keys threading version x509 x509_crt
'''.split()
  sources += 'library' / name + '.c'
endforeach

args = '-DMBEDTLS_CONFIG_FILE="client_config.h"'
include = include_directories('.', 'include', is_system: true)
mbedtls = static_library(
  'mbedtls',
  sources,
  c_args: args,
  dependencies: dependency('threads'),
  include_directories: [include, 'library'],
  gnu_symbol_visibility: 'hidden',
  override_options: get_option('optimization') in ['2', '3'] ? ['optimization=s'] : [],
)
mbedtls_dep = declare_dependency(link_with: mbedtls, compile_args: args, include_directories: include)
