/*
 * Mbed TLS's client for TLS 1.2, mended. Version 3.6.6 offers RSA-PSS signatures and then refuses
 * a server that uses one, as most servers with an RSA key do. The signature is still verified.
 * A version with https://github.com/Mbed-TLS/mbedtls/pull/10674 does not need this file.
 */
#include "common.h"
#include "ssl_misc.h"

static int is_supported_or_pss(const mbedtls_ssl_context *ssl, uint16_t algorithm)
{
    return mbedtls_ssl_sig_alg_is_supported(ssl, algorithm) ||
           algorithm == MBEDTLS_TLS1_3_SIG_RSA_PSS_RSAE_SHA256 ||
           algorithm == MBEDTLS_TLS1_3_SIG_RSA_PSS_RSAE_SHA384 ||
           algorithm == MBEDTLS_TLS1_3_SIG_RSA_PSS_RSAE_SHA512;
}

#define mbedtls_ssl_sig_alg_is_supported is_supported_or_pss
#include "ssl_tls12_client.c" /* NOLINT(bugprone-suspicious-include) */
