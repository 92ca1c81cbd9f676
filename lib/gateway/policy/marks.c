/* The marks on tools and their results. Most come from MCP Apps and from single clients. */
#include "gateway/policy/marks.h"

#include "core/base/unicode.h"
#include "core/doc/json.h"

#define SIZE_KEY "anthropic/maxResultSizeChars"

enum {
    SHOWS_APP = MW_MARK_LISTED | MW_MARK_FEEDS_APP,
    /* Only the client can tell whether such a call may go ahead. */
    RESTRICTED = MW_MARK_LISTED | MW_MARK_OWN_NAME | MW_MARK_NOT_FOUND,
};

static bool is_text(const mw_node *value)
{
    return mw_is(value, MW_STRING);
}

static bool is_number(const mw_node *value)
{
    return mw_is(value, MW_NUMBER);
}

static bool names_app(const mw_node *value)
{
    return mw_has_string(value, MW_STR("app"));
}

static bool lacks_model(const mw_node *value)
{
    return mw_is(value, MW_ARRAY) && !mw_has_string(value, MW_STR("model"));
}

static bool is_private(const mw_node *value)
{
    return mw_equal(mw_string(value), "private");
}

static bool is_required(const mw_node *value)
{
    return mw_equal(mw_string(value), "required");
}

static const struct known_mark {
    const char *member;
    const char *path; /* inside the member */
    bool (*holds)(const mw_node *value);
    unsigned set;
} known_marks[] = {
    {"_meta", "anthropic/requiresUserInteraction", mw_is_true, RESTRICTED},
    {"_meta", "anthropic/alwaysLoad", mw_is_true, MW_MARK_LISTED},
    {"_meta", "antigravity/alwaysLoad", mw_is_true, MW_MARK_LISTED},
    {"_meta", SIZE_KEY, is_number, MW_MARK_LISTED},
    {"_meta", "ui.resourceUri", is_text, SHOWS_APP},
    {"_meta", "ui/resourceUri", is_text, SHOWS_APP},
    {"_meta", "ui.visibility", names_app, SHOWS_APP},
    {"_meta", "ui.visibility", lacks_model, SHOWS_APP | RESTRICTED},
    {"_meta", "openai/outputTemplate", is_text, SHOWS_APP},
    {"_meta", "openai/widgetAccessible", mw_is_true, SHOWS_APP},
    {"_meta", "openai/visibility", is_private, SHOWS_APP | RESTRICTED},
    {"execution", "taskSupport", is_required, MW_MARK_LISTED | MW_MARK_OWN_NAME},
    {"annotations", "openWorldHint", mw_is_true, MW_MARK_OPEN_WORLD},
};

static const mw_node *member_of(mw_arena *arena, const mw_node *object, const char *key)
{
    const mw_node *member = mw_get(object, key);
    return member ? mw_json_tree(arena, member->raw, 3) : NULL;
}

bool mw_runs_tasks(mw_str capabilities)
{
    mw_auto(mw_arena) arena = {0};
    const mw_node *root = mw_json_tree(&arena, capabilities, 4);
    return mw_is(mw_get_path(root, "tasks.requests.tools.call"), MW_OBJECT) || arena.failed;
}

mw_marks mw_marks_of(mw_arena *arena, const mw_node *definition, bool runs_tasks)
{
    mw_auto(mw_arena) scratch = MW_CHILD_OF(arena);
    mw_marks marks = {0};
    const mw_node *member = NULL;
    for (size_t i = 0; i < MW_COUNT(known_marks); i++) {
        const struct known_mark *row = &known_marks[i];
        if (i == 0 || !mw_equal(row->member, row[-1].member))
            member = member_of(&scratch, definition, row->member);
        const mw_node *value = mw_get_path(member, row->path);
        if (row->holds(value) && (runs_tasks || !mw_equal(row->member, "execution")))
            marks.set |= row->set;
        if (mw_equal(row->path, SIZE_KEY))
            (void)mw_integer(value, &marks.result_characters);
    }
    return marks;
}

static bool is_app_resource(const mw_node *block)
{
    const mw_node *resource = mw_get(block, "resource");
    return mw_starts_with(mw_string_bytes(mw_get(resource ? resource : block, "uri")), "ui://");
}

mw_result_claim mw_marks_claim(mw_marks marks, mw_str result)
{
    if (marks.set & MW_MARK_FEEDS_APP)
        return MW_RESULT_FOR_APP;
    mw_auto(mw_arena) arena = {0};
    const mw_node *root = mw_json_tree(&arena, result, 1);
    bool is_for_app = mw_marks_of(&arena, root, false).set & MW_MARK_FEEDS_APP;
    size_t characters = 0;
    mw_each_child(block, member_of(&arena, root, "content")) {
        is_for_app |= is_app_resource(block);
        characters += mw_utf16_length(mw_string_bytes(mw_get(block, "text"))) +
                      mw_utf16_length(mw_string_bytes(mw_get_path(block, "resource.text")));
    }
    /* A result that could not be read might be an app's. */
    if (is_for_app || arena.failed)
        return MW_RESULT_FOR_APP;
    if (marks.result_characters <= 0)
        return MW_RESULT_ORDINARY;
    /* A client shows the text or the structured copy, so the size is for each alone. */
    const mw_node *structured = mw_get(root, "structuredContent");
    if (structured)
        characters = MW_MAX(characters, mw_utf16_length(structured->raw));
    return characters <= (uint64_t)marks.result_characters ? MW_RESULT_WITHIN_SIZE
                                                           : MW_RESULT_ORDINARY;
}
