/* Finds references to variables in a config's strings. */
#include "clients/config/reference.h"

/* This bounds the search for a closing brace, so that text full of openings takes linear time. */
enum {
    LONGEST_REFERENCE = 4096
};

/*
 * These are tried before ${NAME}, which matches most of them too. Any text may follow a spelling
 * that ends in a colon or a dot, up to a closing brace.
 */
static const struct spelling {
    mw_form form;
    const char *text;
} spellings[] = {
    {MW_FORM_WORKSPACE, "${workspaceFolder}"},
    {MW_FORM_EDITOR, "${workspaceFolderBasename}"},
    {MW_FORM_EDITOR, "${workspaceRoot}"},
    {MW_FORM_EDITOR, "${cwd}"},
    {MW_FORM_EDITOR, "${userHome}"},
    {MW_FORM_EDITOR, "${pathSeparator}"},
    {MW_FORM_EDITOR, "${/}"},
    {MW_FORM_ENV, "${env:"},
    {MW_FORM_PLAIN_ENV, "{env:"},
    {MW_FORM_FILE, "${file:"},
    {MW_FORM_PLAIN_FILE, "{file:"},
    {MW_FORM_INPUT, "${input:"},
    {MW_FORM_SETTING, "${config:"},
    {MW_FORM_SETTING, "${command:"},
    {MW_FORM_WORKSPACE, "${workspaceFolder:"},
    {MW_FORM_OPTION, "${user_config."},
};

static mw_str identifier(mw_str text)
{
    return text.len > 0 && mw_is_digit(text.ptr[0]) ? MW_STR("") : mw_span(text, mw_is_alnum, "_");
}

static const char *closing_brace(mw_str text)
{
    return memchr(text.ptr, '}', text.len);
}

static bool match_spelling(mw_str text, unsigned forms, mw_reference *out)
{
    for (const struct spelling *row = spellings; row < spellings + MW_COUNT(spellings); row++) {
        if (!(forms & row->form) || !mw_starts_with(text, row->text))
            continue;
        mw_str body = mw_str_skip(text, strlen(strpbrk(row->text, ":.") ? row->text : "${"));
        const char *end = closing_brace(body);
        /* A path may hold a variable, as in {file:{env:HOME}/token}. */
        if (end && row->form == MW_FORM_PLAIN_FILE &&
            memchr(body.ptr, '{', (size_t)(end - body.ptr)))
            end = closing_brace(mw_str_between(end + 1, body.ptr + body.len));
        if (!end || end == body.ptr)
            return false;
        *out = (mw_reference){row->form, .whole = mw_str_between(text.ptr, end + 1),
                              .name = mw_str_between(body.ptr, end)};
        return true;
    }
    return false;
}

static bool match_braced(mw_str text, unsigned forms, mw_reference *out)
{
    if (!(forms & MW_FORM_BRACED) || !mw_starts_with(text, "${"))
        return false;
    mw_str name = identifier(mw_str_skip(text, 2));
    mw_str after = mw_str_skip(text, 2 + name.len);
    bool has_default = mw_starts_with(after, ":-");
    const char *end = closing_brace(after);
    if (name.len == 0 || !end || (end != after.ptr && !has_default))
        return false;
    *out = (mw_reference){MW_FORM_BRACED, .whole = mw_str_between(text.ptr, end + 1), .name = name};
    if (has_default)
        out->fallback = mw_str_between(after.ptr + 2, end);
    return true;
}

static bool match_bare(mw_str text, unsigned forms, mw_reference *out)
{
    mw_str name = identifier(mw_str_skip(text, 1));
    if (!(forms & MW_FORM_BARE) || text.ptr[0] != '$' || name.len == 0)
        return false;
    *out = (mw_reference){MW_FORM_BARE, .whole = {text.ptr, name.len + 1}, .name = name};
    return true;
}

bool mw_next_reference(mw_str *rest, unsigned forms, mw_reference *reference)
{
    for (size_t at = 0; forms && at < rest->len; at++) {
        if (!mw_is_one_of(rest->ptr[at], "${"))
            continue;
        mw_str text = {rest->ptr + at, MW_MIN(rest->len - at, LONGEST_REFERENCE)};
        if (match_spelling(text, forms, reference) || match_braced(text, forms, reference) ||
            match_bare(text, forms, reference)) {
            reference->before = (mw_str){rest->ptr, at};
            *rest = mw_str_skip(*rest, at + reference->whole.len);
            return true;
        }
    }
    return false;
}

bool mw_has_reference(mw_str text, unsigned forms)
{
    mw_reference reference;
    return mw_next_reference(&text, forms, &reference);
}
