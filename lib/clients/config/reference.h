/* Finds references to variables in a config's strings, in every syntax that some client has. */
#pragma once

#include "core/base/str.h"

typedef enum mw_form {
    MW_FORM_BARE = 1 << 0,       /* $NAME */
    MW_FORM_BRACED = 1 << 1,     /* ${NAME} and ${NAME:-default} */
    MW_FORM_ENV = 1 << 2,        /* ${env:NAME} */
    MW_FORM_PLAIN_ENV = 1 << 3,  /* {env:NAME} */
    MW_FORM_FILE = 1 << 4,       /* ${file:PATH} */
    MW_FORM_PLAIN_FILE = 1 << 5, /* {file:PATH} */
    MW_FORM_WORKSPACE = 1 << 6,  /* ${workspaceFolder} */
    MW_FORM_EDITOR = 1 << 7,     /* ${userHome}, ${workspaceFolderBasename}, ${/} and the like */
    MW_FORM_INPUT = 1 << 8,      /* ${input:ID} */
    MW_FORM_SETTING = 1 << 9,    /* ${config:ID} and ${command:ID} */
    MW_FORM_ANY = (1 << 10) - 1,
} mw_form;

/* The slices of a reference point into the text that was searched. */
typedef struct mw_reference {
    mw_form form;
    mw_str before; /* The literal text that precedes the reference. */
    mw_str whole;
    mw_str name;     /* The variable, path or identifier. */
    mw_str fallback; /* The default value; `ptr` is NULL if there is none. */
} mw_reference;

/* Take the next reference in one of `forms` off `rest`. After the last, `rest` is literal text. */
bool mw_next_reference(mw_str *rest, unsigned forms, mw_reference *reference);
bool mw_has_reference(mw_str text, unsigned forms);
