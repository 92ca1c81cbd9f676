/* What the protocol calls each kind of list. */
#pragma once

#include <mcpw/client.h>

#include <stdbool.h>

enum {
    MW_LIST_KINDS = MCPW_LIST_RESOURCE_TEMPLATES + 1,
};

typedef struct mw_list_kind {
    const char *method;
    const char *capability;
    const char *member;   /* of the result */
    const char *identity; /* the member that tells items apart */
    bool may_be_missing;  /* whether frameworks declare the capability and then lack the method */
} mw_list_kind;

extern const mw_list_kind mw_list_kinds[MW_LIST_KINDS];
