/* The certificate authorities in the user's root store, which includes the machine's. */
#include "core/os/authorities.h"

#include "core/base/base64.h"

#include <windows.h>

#include <wincrypt.h>

/* The paths of other systems would lead to C:\etc, which any user of the machine may create. */
const char *mw_system_ca_file(void)
{
    return NULL;
}

void mw_system_ca_store(mw_buf *pem)
{
    HCERTSTORE store = CertOpenSystemStoreW(0, L"ROOT");
    if (!store)
        return;
    for (const CERT_CONTEXT *next = NULL; (next = CertEnumCertificatesInStore(store, next));) {
        mw_buf_puts(pem, "-----BEGIN CERTIFICATE-----\n");
        mw_base64_encode(pem, (mw_str){(const char *)next->pbCertEncoded, next->cbCertEncoded});
        mw_buf_puts(pem, "\n-----END CERTIFICATE-----\n");
    }
    CertCloseStore(store, 0);
}
