/* Reads the members of skimmed records. */
#pragma once

#include "commands/usage/reader.h"

/* This is mw_get(), inlined because each record is asked for a dozen keys of known length. */
static inline const mw_node *get(const mw_node *object, const char *key)
{
    size_t len = strlen(key);
    mw_each_child(member, object)
        if (member->key.len == len && memcmp(member->key.ptr, key, len) == 0)
            return member;
    return NULL;
}

static inline bool has(const mw_node *object, const char *key, const char *value)
{
    return mw_str_is(mw_string_bytes(get(object, key)), value);
}

static inline mw_str text_at(mw_reader *reader, const mw_node *object, const char *key)
{
    return mw_json_text(&reader->scratch, get(object, key));
}

/* The first of two members that is there and is not null, or NULL. */
static inline const mw_node *either(const mw_node *object, const char *key, const char *other)
{
    const mw_node *member = get(object, key);
    if (!member || member->kind == MW_NULL)
        member = get(object, other);
    return mw_is(member, MW_NULL) ? NULL : member;
}
