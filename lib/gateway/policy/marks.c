/* The marks on tools and their results. Most come from MCP Apps and from single clients. */
#include "gateway/policy/marks.h"

#include "core/base/unicode.h"
#include "core/doc/json.h"

#define SIZE_KEY "anthropic/maxResultSizeChars"

enum {
    SHOWS_APP = MW_MARK_LISTED | MW_MARK_FEEDS_APP | MW_MARK_WHOLE,
    /* Only the client can tell whether such a call may go ahead. */
    RESTRICTED = MW_MARK_LISTED | MW_MARK_OWN_NAME | MW_MARK_NOT_FOUND,
};

static const struct known_mark {
    const char *member;
    const char *path; /* inside the member */
    unsigned set;
    /* What the value must be. An array must hold `text`, or with `lacks` must not. */
    mw_kind kind;
    const char *text; /* NULL takes any value of that kind */
    bool lacks;
} known_marks[] = {
    {"_meta", "anthropic/requiresUserInteraction", RESTRICTED | MW_MARK_WHOLE, MW_BOOL,
     .text = "true"},
    {"_meta", "anthropic/alwaysLoad", MW_MARK_LISTED, MW_BOOL, .text = "true"},
    {"_meta", "antigravity/alwaysLoad", MW_MARK_LISTED, MW_BOOL, .text = "true"},
    {"_meta", SIZE_KEY, MW_MARK_LISTED, .kind = MW_NUMBER},
    {"_meta", "ui.resourceUri", SHOWS_APP, .kind = MW_STRING},
    {"_meta", "ui/resourceUri", SHOWS_APP, .kind = MW_STRING},
    {"_meta", "ui.visibility", SHOWS_APP, MW_ARRAY, .text = "app"},
    {"_meta", "ui.visibility", SHOWS_APP | RESTRICTED, MW_ARRAY, .text = "model", .lacks = true},
    {"_meta", "openai/outputTemplate", SHOWS_APP, .kind = MW_STRING},
    {"_meta", "openai/widgetAccessible", SHOWS_APP, MW_BOOL, .text = "true"},
    {"_meta", "openai/visibility", SHOWS_APP | RESTRICTED, MW_STRING, .text = "private"},
    {"execution", "taskSupport", MW_MARK_LISTED | MW_MARK_OWN_NAME | MW_MARK_WHOLE, MW_STRING,
     .text = "required"},
    {"annotations", "openWorldHint", MW_MARK_OPEN_WORLD, MW_BOOL, .text = "true"},
};

static bool holds(const struct known_mark *row, const mw_node *value)
{
    if (!mw_is(value, row->kind))
        return false;
    return row->kind == MW_ARRAY ? mw_has_string(value, mw_cstr(row->text)) != row->lacks
                                 : !row->text || mw_equal(value->text.ptr, row->text);
}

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
        if (holds(row, value) && (runs_tasks || !mw_equal(row->member, "execution")))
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
