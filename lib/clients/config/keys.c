/* Tells what the author of a config meant by a key, whether or not the client reads that key. */
#include "clients/config/keys.h"

typedef enum effect {
    NO_EFFECT,
    RESTRICTS_IF_TRUE,
    RESTRICTS_IF_FALSE,
    LISTS_ALLOWED,
    LISTS_DENIED,
    GRANTS,
} effect;

/* Each row stands for its typos too, and so for both "enabled_tools" and "enabledTools". */
static const struct {
    const char *key;
    effect effect;
} effects[] = {
    {"disabled", RESTRICTS_IF_TRUE}, {"sandboxEnabled", RESTRICTS_IF_TRUE},
    {"enabled", RESTRICTS_IF_FALSE}, {"enabledTools", LISTS_ALLOWED},
    {"includeTools", LISTS_ALLOWED}, {"allowedTools", LISTS_ALLOWED},
    {"tools", LISTS_ALLOWED},        {"disabledTools", LISTS_DENIED},
    {"excludeTools", LISTS_DENIED},  {"trust", GRANTS},
    {"autoApprove", GRANTS},         {"alwaysAllow", GRANTS},
};

enum {
    LONGEST_KEY = 32
};

/* The letters in lower case. Empty unless `key` is words that single separators join. */
static mw_str letters_of(mw_str key, char letters[static LONGEST_KEY])
{
    size_t len = 0;
    for (size_t i = 0; i < key.len; i++) {
        bool joins = i > 0 && i + 1 < key.len && mw_is_one_of(key.ptr[i], "_- ") &&
                     mw_is_alpha(key.ptr[i - 1]);
        if (len == LONGEST_KEY || !(joins || mw_is_alpha(key.ptr[i])))
            return MW_STR("");
        if (!joins)
            letters[len++] = mw_to_lower(key.ptr[i]);
    }
    return (mw_str){letters, len};
}

bool mw_is_typo(mw_str written, const char *meant)
{
    char buffers[2][LONGEST_KEY];
    mw_str wrong = letters_of(mw_trim(written), buffers[0]);
    mw_str right = letters_of(mw_cstr(meant), buffers[1]);
    if (wrong.len < 2 || right.len < 2 || wrong.len > right.len + 1 || right.len > wrong.len + 1)
        return false;
    /* Another first letter makes another word: "orgs", "pwd", "venv". */
    bool starts_alike = wrong.ptr[0] == right.ptr[0] ||
                        (wrong.ptr[0] == right.ptr[1] && wrong.ptr[1] == right.ptr[0]);
    char last = wrong.ptr[wrong.len - 1];
    bool has_suffix = wrong.len > right.len && mw_find(wrong, right) && last != 's' &&
                      last != right.ptr[right.len - 1];
    return starts_alike && !has_suffix && mw_edit_distance(wrong, right) <= 1;
}

bool mw_is_commented_out(mw_str written, const char *meant)
{
    return mw_find(written, mw_cstr(meant)) && !mw_is_typo(written, meant);
}

static effect effect_of(const mw_node *member)
{
    for (size_t i = 0; member->key.ptr && i < MW_COUNT(effects); i++)
        if (mw_is_typo(member->key, effects[i].key))
            return effects[i].effect;
    return NO_EFFECT;
}

/* The value may be in quotes. */
static bool says(const mw_node *member, const char *word)
{
    return mw_str_equal_nocase(member->text, mw_cstr(word));
}

bool mw_member_restricts(const mw_node *member)
{
    bool is_list = member->kind == MW_ARRAY || member->kind == MW_STRING;
    const mw_node *first = member->kind == MW_ARRAY ? member->first : member;
    switch (effect_of(member)) {
    case RESTRICTS_IF_TRUE:
        return says(member, "true");
    case RESTRICTS_IF_FALSE:
        return says(member, "false");
    case LISTS_ALLOWED:
        return is_list && !(first && says(first, "*"));
    case LISTS_DENIED:
        return is_list && first;
    case NO_EFFECT:
    case GRANTS:
        break;
    }
    return false;
}

bool mw_member_grants(const mw_node *member)
{
    return effect_of(member) == GRANTS && (member->count > 0 || says(member, "true"));
}

static bool obeys(const mw_dialect *dialect, const mw_node *member)
{
    bool reads = mw_strv_has(dialect->other_keys, member->key.ptr) && member->kind == MW_BOOL;
    for (mw_role role = 0; role < MW_ROLE_COUNT; role++)
        reads |= mw_strv_has(dialect->keys[role], member->key.ptr);
    return reads && member->kind != MW_STRING;
}

bool mw_ignores_restriction(const mw_dialect *dialect, const mw_node *entry)
{
    mw_each_child(member, entry)
        if (mw_member_restricts(member) && !obeys(dialect, member))
            return true;
    return false;
}
