/* Where the system keeps the certificate authorities that it trusts. Each system has one way. */
#pragma once

#include "core/base/buf.h"

/* The path of its PEM file of them, or NULL. */
const char *mw_system_ca_file(void);
/* Append, as PEM text, the ones that it keeps in a database rather than in files. */
void mw_system_ca_store(mw_buf *pem);
