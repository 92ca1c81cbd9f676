/*
 * Naming tools. Policies and permission rules hold these names, so none depends on the order of
 * the document, and another operation changes one only by asking for the very same name.
 */
#include "core/base/digest.h"
#include "core/base/unicode.h"
#include "gateway/openapi/document_internal.h"

enum {
    LONGEST_NAME = 64,
    DIGEST_DIGITS = 8,
    /* Long ids start with their subject and end with their verb, so the middle is left out. */
    KEPT_END = 24,
    KEPT_START = LONGEST_NAME - KEPT_END - DIGEST_DIGITS - 2,
};

/* The operations that ask for one name, if case is ignored. */
typedef struct claim {
    size_t count;
    size_t verbatim; /* those of them that have it as their operationId, letter for letter */
} claim;

typedef struct candidate {
    mw_str name;
    bool is_verbatim;
    claim *claim;
} candidate;

/* False if the id has no letter or digit that a name can keep. */
static bool write_id(mw_buf *name, mw_str id)
{
    bool has_word = false;
    while (id.len > 0) {
        char first = id.ptr[0];
        (void)mw_utf8_next(&id);
        has_word |= mw_is_alnum(first);
        mw_buf_putc(name, (char)(mw_is_alnum(first) || first == '-' ? first : '_'));
    }
    return has_word;
}

static void write_route(mw_buf *name, mw_arena *arena, const mw_outline *outline)
{
    mw_buf_add(name, mw_str_lower(arena, mw_cstr(*outline->method ? outline->method : "path")));
    mw_str rest = mw_cstr(outline->path);
    for (mw_str word; mw_next_run(&rest, "_-", &word);) {
        mw_buf_putc(name, '_');
        mw_buf_add(name, word);
    }
}

/* `name` with digits that depend only on `identity`, shortened to fit. */
static mw_str marked(mw_arena *arena, mw_str name, mw_str identity)
{
    mw_digest digest = mw_sha256(identity);
    if (name.len + 1 + DIGEST_DIGITS <= LONGEST_NAME)
        return mw_cstr(mw_format(arena, "%s_%.*s", name.ptr, DIGEST_DIGITS, digest.hex));
    return mw_cstr(mw_format(arena, "%.*s_%.*s_%s", KEPT_START, name.ptr, DIGEST_DIGITS, digest.hex,
                             name.ptr + name.len - KEPT_END));
}

static mw_str wanted_name(mw_arena *arena, const mw_outline *outline)
{
    mw_auto(mw_buf) text = MW_CHILD_OF(arena);
    if (!write_id(&text, mw_cstr(outline->name))) {
        mw_buf_resize(&text, 0);
        write_route(&text, arena, outline);
    }
    mw_str name = mw_buf_keep(arena, &text);
    return name.len > LONGEST_NAME ? marked(arena, name, name) : name;
}

static mw_str distinct_name(mw_arena *arena, mw_map *claims, const mw_outline *outline, mw_str name)
{
    const char *route = mw_format(arena, "%s %s", outline->method, outline->path);
    mw_str result = marked(arena, name, mw_cstr(route));
    for (unsigned again = 1; !arena->failed && mw_map_get(claims, mw_str_lower(arena, result));
         again++)
        result = marked(arena, name, mw_cstr(mw_format(arena, "%s %u", route, again)));
    mw_map_put(arena, claims, mw_str_lower(arena, result), outline);
    return result;
}

void mw_openapi_name_tools(mw_arena *arena, mw_outlines *outlines)
{
    mw_auto(mw_arena) scratch = MW_CHILD_OF(arena);
    candidate *candidates = mw_new_array(&scratch, candidate, outlines->count + 1);
    claim *spare = mw_new_array(&scratch, claim, outlines->count + 1);
    if (!candidates || !spare)
        return;
    mw_map claims = {0};
    for (size_t i = 0; i < outlines->count; i++) {
        candidate *each = &candidates[i];
        each->name = wanted_name(&scratch, &outlines->items[i]);
        each->is_verbatim = mw_str_is(each->name, outlines->items[i].name);
        mw_str key = mw_str_lower(&scratch, each->name);
        each->claim = mw_map_get(&claims, key);
        if (!each->claim)
            mw_map_put(&scratch, &claims, key, each->claim = spare++);
        each->claim->count++;
        each->claim->verbatim += each->is_verbatim;
    }
    for (size_t i = 0; i < outlines->count; i++) {
        const candidate *each = &candidates[i];
        mw_outline *outline = &outlines->items[i];
        bool keeps = each->claim->count == 1 || (each->is_verbatim && each->claim->verbatim == 1);
        mw_str name = keeps ? each->name : distinct_name(&scratch, &claims, outline, each->name);
        outline->name = mw_str_dup(arena, name).ptr;
    }
}
