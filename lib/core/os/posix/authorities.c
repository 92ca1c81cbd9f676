/* The file of certificate authorities, which each family of systems puts in another place. */
#include "core/os/authorities.h"

#include "core/os/file.h"

const char *mw_system_ca_file(void)
{
    static const char *const files[] = {
        "/etc/ssl/certs/ca-certificates.crt",                /* Debian, Ubuntu, Arch, NixOS */
        "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem", /* Fedora, Red Hat */
        "/etc/pki/tls/certs/ca-bundle.crt",                  /* their older releases */
        "/etc/ssl/ca-bundle.pem",                            /* SUSE */
        "/etc/ssl/cert.pem",                                 /* Alpine, macOS */
    };
    for (size_t i = 0; i < MW_COUNT(files); i++)
        if (mw_file_kind_of(files[i]) == MW_FILE_REGULAR)
            return files[i];
    return NULL;
}

void mw_system_ca_store(MW_UNUSED mw_buf *pem)
{
}
