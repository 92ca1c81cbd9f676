/* Finds references to variables in a config's strings, in every syntax that some client has. */
#pragma once

#include "clients/dialect.h"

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
