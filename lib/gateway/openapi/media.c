/* Telling media types apart, and asking for one that the operation answers with. */
#include "gateway/openapi/translation_internal.h"
#include "gateway/rest/value.h"
#include "protocol/http/http.h"

enum {
    LONGEST_TYPE = 200,
    MOST_ACCEPTED = 4,
};

mw_media_kind mw_media_kind_of(mw_str type)
{
    /* The first pattern that matches counts. */
    static const struct {
        const char *pattern;
        mw_media_kind kind;
    } kinds[] = {
        {"application/x-www-form-urlencoded", MW_MEDIA_FORM},
        {"multipart/form-data", MW_MEDIA_MULTIPART},
        {"multipart/*", MW_MEDIA_UNUSABLE},
        {"text/*", MW_MEDIA_TEXT},
        {"*/xml", MW_MEDIA_TEXT},
        {"application/*+xml", MW_MEDIA_TEXT},
        {"*/*yaml", MW_MEDIA_TEXT},
        {"*/*json*", MW_MEDIA_TEXT},
        {"application/graphql", MW_MEDIA_TEXT},
        {"application/jwt", MW_MEDIA_TEXT},
        {"application/sql", MW_MEDIA_TEXT},
        {"?*/?*", MW_MEDIA_BYTES},
    };
    if (type.len > LONGEST_TYPE || mw_http_has_control(type))
        return MW_MEDIA_UNUSABLE;
    mw_str bare = mw_trim(mw_until(type, ";"));
    if (mw_is_listed_nocase(bare, "*/* application/*"))
        return MW_MEDIA_ANY;
    if (mw_is_json_type(bare))
        return mw_is_listed_nocase(bare, "application/json") ? MW_MEDIA_JSON : MW_MEDIA_OTHER_JSON;
    char lower[LONGEST_TYPE + 1] = "";
    for (size_t i = 0; i < bare.len; i++)
        lower[i] = mw_to_lower(bare.ptr[i]);
    for (size_t i = 0; i < MW_COUNT(kinds); i++)
        if (mw_glob_match(kinds[i].pattern, lower))
            return kinds[i].kind;
    return MW_MEDIA_UNUSABLE;
}

const mw_node *mw_swagger_media_types(mw_translation *self, const char *key)
{
    const mw_node *own = mw_get(self->operation, key);
    mw_openapi *document = self->document;
    return own ? own : mw_part_tree(document, mw_part_get(document, document->root, key));
}

typedef struct offers {
    bool suits_default;
    const char *json;
    mw_strings others;
} offers;

static void note_offer(mw_arena *arena, offers *found, mw_str type)
{
    mw_media_kind kind = mw_media_kind_of(type);
    found->suits_default |= kind == MW_MEDIA_JSON || kind == MW_MEDIA_ANY;
    if (kind == MW_MEDIA_OTHER_JSON && !found->json && !mw_find(type, MW_STR("*")))
        found->json = type.ptr;
    else if (kind != MW_MEDIA_UNUSABLE && found->others.count < MOST_ACCEPTED &&
             !mw_strv_has_str(mw_strv(&found->others), type))
        mw_push(arena, &found->others, type.ptr);
}

const char *mw_translate_accept(mw_translation *self)
{
    offers found = {0};
    mw_each_child(type, mw_swagger_media_types(self, "produces"))
        note_offer(self->arena, &found, mw_string_bytes(type));
    mw_each_child(response, mw_get(self->operation, "responses")) {
        if (self->document->is_swagger || !mw_starts_with(response->key, "2"))
            continue;
        mw_each_child(media, mw_content_of(mw_openapi_resolve(self->document, response)))
            note_offer(self->arena, &found, media->key);
    }
    if (found.suits_default || found.json)
        return found.suits_default ? NULL : found.json;
    mw_auto(mw_buf) list = MW_CHILD_OF(self->arena);
    mw_each(type, &found.others)
        mw_buf_printf(&list, "%s%s", list.len > 0 ? ", " : "", *type);
    return list.len > 0 ? mw_buf_keep(self->arena, &list).ptr : NULL;
}
