/* SHA-256, from libmd. */
#include "core/base/digest.h"

#include <sha2.h>

mw_digest mw_sha256(mw_str bytes)
{
    mw_digest digest;
    SHA256Data((const uint8_t *)bytes.ptr, bytes.len, digest.hex);
    return digest;
}
