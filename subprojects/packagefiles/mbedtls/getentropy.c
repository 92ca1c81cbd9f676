/* Randomness from the kernel. With musl, Mbed TLS would read /dev, which a container may lack. */
#include <mbedtls/entropy.h>
#include <unistd.h>

int mbedtls_hardware_poll(void *unused, unsigned char *out, size_t size, size_t *written)
{
    (void)unused;
    if (getentropy(out, size) != 0)
        return MBEDTLS_ERR_ENTROPY_SOURCE_FAILED;
    *written = size;
    return 0;
}
