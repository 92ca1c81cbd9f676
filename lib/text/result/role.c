/* What the name of a field says about it. */
#include "core/base/unicode.h"
#include "text/result/outline.h"
#include "text/result/payload.h"

const mw_role_facts mw_roles[] = {
    [MW_ROLE_NONE] = {"", "", 0, 0, 30, 30},
    [MW_ROLE_HANDLE] = {"number iid identifier key sku slug ticket symbol isbn shortid", "", 15, 35,
                        110, 20},
    [MW_ROLE_ID] = {"id uid uuid guid sha oid hash ts pk arn gid sid pid code digest", "", -8, 30,
                    90, 0},
    [MW_ROLE_FOREIGN_ID] = {"", "id uuid key number no code sha hash arn", -8, -5, 60, 0},
    [MW_ROLE_TITLE] = {"title name summary subject headline path filename filepath file fullname "
                       "displayname label question",
                       "title", 24, 35, 35, 110},
    [MW_ROLE_NAME] =
        {"login username email handle nickname user author committer owner assignee from sender "
         "namespace ref branch tag version host",
         "name path email", 20, 20, 35, 75},
    [MW_ROLE_TEXT] = {"message msg text plaintext description body content snippet excerpt comment "
                      "note notes detail details markdown answer output stdout stderr",
                      "text description message content body", 5, 24, 0, 90},
    [MW_ROLE_STATE] = {"state status phase level severity priority error errors reason conclusion "
                       "outcome verdict ok success kind issuetype line price amount",
                       "status state", 28, 32, 0, 0},
    [MW_ROLE_PAGING] =
        {"next total count hasmore hasnextpage islast continuationtoken continue totalcount "
         "totalresults "
         "startat offset page paging after marker truncated istruncated incompleteresults",
         "cursor", 0, 45, 0, 0},
    [MW_ROLE_ADDRESS] = {"htmlurl weburl permalink link uri url href", "", 20, 25, 45, 0},
    [MW_ROLE_WRAPPER] = {"node nodes edges fields attributes properties metadata meta data source "
                         "result results item items value spec payload record pageinfo pagination "
                         "responsemetadata headers tags s n rendered select richtext commit",
                         "", 0, 0, 30, 30},
    [MW_ROLE_NOISE] = {"nodeid etag typename expand self links annotations managedfields color "
                       "avatarurls icon resourceversion",
                       "", -45, -45, 0, 0},
};

static bool has_word(const char *words, mw_str word)
{
    mw_str rest = mw_cstr(words);
    for (mw_str listed; word.len > 0 && mw_split(&rest, ' ', &listed);)
        if (mw_str_equal_nocase(listed, word))
            return true;
    return false;
}

static mw_role role_of(mw_str key)
{
    char letters[32];
    mw_str whole = {letters, 0};
    for (size_t i = 0; i < key.len && whole.len < sizeof letters; i++)
        if (!mw_is_one_of(key.ptr[i], "_-@$ "))
            letters[whole.len++] = key.ptr[i];
    for (size_t role = 0; role < MW_COUNT(mw_roles); role++)
        if (has_word(mw_roles[role].keys, whole))
            return (mw_role)role;
    mw_str last = {0};
    for (mw_str word; mw_next_word(&key, &word); last = word)
        if (has_word("next", last) &&
            has_word("page link token marker records url offset continuation", word))
            return MW_ROLE_PAGING;
    for (size_t role = 0; role < MW_COUNT(mw_roles); role++)
        if (has_word(mw_roles[role].last_words, last))
            return (mw_role)role;
    return MW_ROLE_NONE;
}

/* Whether `key` is one of `words` after the singular of `plural`, as InstanceId is of Instances. */
static bool is_own(mw_str key, mw_str plural, const char *words)
{
    size_t stem = plural.len - 1;
    if (plural.len < 4 || plural.ptr[stem] != 's' || key.len <= stem ||
        !mw_str_equal_nocase((mw_str){key.ptr, stem}, (mw_str){plural.ptr, stem}))
        return false;
    return has_word(words, mw_str_skip(key, stem + mw_is_one_of(key.ptr[stem], "_-")));
}

void mw_column_name(mw_column *column, const mw_column *parent, mw_str key)
{
    mw_role own = role_of(key);
    mw_role above = parent->role;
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

void mw_column_unwrap(mw_column *column, const mw_node *item, const mw_node *array)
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

bool mw_member_is_telling(const mw_node *member)
{
    mw_role role = role_of(member->key);
    return member->kind != MW_NULL && role != MW_ROLE_ADDRESS &&
           (role == MW_ROLE_ID || role == MW_ROLE_WRAPPER || mw_roles[role].alone >= 20);
}
