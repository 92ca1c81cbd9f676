/* Guesses what a field is for from the plain words in its name. No service's own name is here. */
#include "text/result/json/outline.h"
#include "text/result/payload.h"

/* The members of a role with at least this `worth_alone` are the last to be dropped. */
enum {
    LEAST_IMPORTANT_WORTH = 20
};

/* clang-format off */
const mw_role_facts mw_roles[] = {
    [MW_ROLE_NONE] = {.id_score = 30, .name_score = 30},
    [MW_ROLE_HANDLE] = {.worth_in_list = 15, .worth_alone = 35, .id_score = 110, .name_score = 20,
        .keys = "number identifier key sku slug ticket symbol"},
    [MW_ROLE_ID] = {.worth_in_list = -8, .worth_alone = 30, .id_score = 90,
        .keys = "id sha hash code digest"},
    [MW_ROLE_FOREIGN_ID] = {.worth_in_list = -8, .worth_alone = -5, .id_score = 60,
        .last_words = "id uuid key number no code sha hash"},
    [MW_ROLE_TITLE] = {.worth_in_list = 24, .worth_alone = 35, .id_score = 35, .name_score = 110,
        .keys = "title name summary subject headline path filename filepath file label question",
        .last_words = "title"},
    [MW_ROLE_NAME] = {.worth_in_list = 20, .worth_alone = 20, .id_score = 35, .name_score = 75,
        .keys = "login username email handle nickname user author committer owner assignee from "
                "sender namespace ref branch tag version host",
        .last_words = "name path email"},
    [MW_ROLE_TEXT] = {.worth_in_list = 5, .worth_alone = 24, .name_score = 90,
        .keys = "message msg text description body content snippet excerpt comment "
                "note notes detail details markdown answer output stdout stderr",
        .last_words = "text description message content body"},
    [MW_ROLE_STATE] = {.worth_in_list = 28, .worth_alone = 32,
        .keys = "state status phase level severity priority error errors reason conclusion "
                "outcome verdict ok success kind line price amount",
        .last_words = "status state"},
    [MW_ROLE_PAGING] = {.worth_alone = 45,
        .keys = "count more last continue start offset page paging pagination after marker",
        .any_words = "next total cursor continuation truncated incomplete"},
    [MW_ROLE_ADDRESS] = {.worth_in_list = 20, .worth_alone = 25, .id_score = 45,
        .keys = "permalink link uri url href"},
    [MW_ROLE_WRAPPER] = {.id_score = 30, .name_score = 30,
        .keys = "node nodes edges fields attributes properties metadata meta data source result "
                "results item items value spec payload record headers tags",
        .last_words = "info metadata"},
    [MW_ROLE_NOISE] = {.worth_in_list = -45, .worth_alone = -45,
        .keys = "etag self links annotations", .any_words = "avatar icon color"},
};
/* clang-format on */

static mw_field_role role_of(mw_str key)
{
    char letters[32];
    mw_str whole = {letters, 0};
    mw_str last = {0};
    mw_field_role by_any = MW_ROLE_NONE;
    for (mw_str word; mw_next_word(&key, &word); last = word) {
        /* A display name is a name, and a web URL a URL. */
        if (mw_is_listed_nocase(whole, "is has full short display plain html web"))
            whole.len = 0;
        for (size_t i = 0; i < word.len && whole.len < sizeof letters; i++)
            letters[whole.len++] = word.ptr[i];
        for (size_t role = 0; role < MW_COUNT(mw_roles); role++)
            if (mw_roles[role].any_words && mw_is_listed_nocase(word, mw_roles[role].any_words))
                by_any = (mw_field_role)role;
    }
    if (by_any != MW_ROLE_NONE || whole.len == 0)
        return by_any;
    for (size_t role = 0; role < MW_COUNT(mw_roles); role++)
        if (mw_is_listed_nocase(whole, mw_roles[role].keys))
            return (mw_field_role)role;
    for (size_t role = 0; role < MW_COUNT(mw_roles); role++)
        if (mw_is_listed_nocase(last, mw_roles[role].last_words))
            return (mw_field_role)role;
    /* Such as uid, pid and uuid. */
    bool is_short_id = whole.len <= strlen("uuid") &&
                       mw_str_equal_nocase(mw_str_skip(whole, whole.len - 2), MW_STR("id"));
    return is_short_id ? MW_ROLE_ID : MW_ROLE_NONE;
}

bool mw_is_wrapper_key(mw_str key)
{
    return role_of(key) == MW_ROLE_WRAPPER;
}

/* Whether `key` is one of `words` after the singular of `plural`, as InstanceId is of Instances. */
static bool is_own(mw_str key, mw_str plural, const char *words)
{
    size_t stem = plural.len - 1;
    if (plural.len < 4 || plural.ptr[stem] != 's' || key.len <= stem ||
        !mw_str_equal_nocase((mw_str){key.ptr, stem}, (mw_str){plural.ptr, stem}))
        return false;
    return mw_is_listed_nocase(mw_str_skip(key, stem + mw_is_one_of(key.ptr[stem], "_-")), words);
}

void mw_column_name(mw_json_column *column, const mw_json_column *parent, mw_str key)
{
    mw_field_role own = role_of(key);
    mw_field_role above = parent->role;
    if (is_own(key, parent->key, "id identifier"))
        own = *parent->path ? MW_ROLE_HANDLE : MW_ROLE_ID;
    else if (is_own(key, parent->key, "name"))
        own = MW_ROLE_TITLE;
    /* status.name is a state, and title.plain_text a title. */
    bool spells_parent = above != MW_ROLE_NONE && above != MW_ROLE_WRAPPER &&
                         (own == MW_ROLE_WRAPPER || own == MW_ROLE_TITLE || own == MW_ROLE_TEXT ||
                          (own == above && own != MW_ROLE_ID));
    column->key = key;
    column->role = spells_parent || (above == MW_ROLE_NOISE && own != MW_ROLE_PAGING) ? above : own;
    column->depth = parent->depth + (!spells_parent && above != MW_ROLE_WRAPPER);
}

void mw_column_unwrap(mw_json_column *column, const mw_node *item, const mw_node *array)
{
    if (column->role != MW_ROLE_NONE || array->kind != MW_ARRAY || array != mw_bulk_of(item))
        return;
    bool wraps = array->count == 1;
    mw_each_child(member, array->first)
        wraps |= is_own(member->key, array->key, "id");
    mw_each_child(member, item)
        wraps &= role_of(member->key) != MW_ROLE_TITLE;
    column->role = wraps ? MW_ROLE_WRAPPER : MW_ROLE_NONE;
}

bool mw_member_is_important(const mw_node *member)
{
    mw_field_role role = role_of(member->key);
    return member->kind != MW_NULL && role != MW_ROLE_ADDRESS &&
           (role == MW_ROLE_ID || role == MW_ROLE_WRAPPER ||
            mw_roles[role].worth_alone >= LEAST_IMPORTANT_WORTH);
}
