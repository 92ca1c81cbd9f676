/* Works out what a tool's name says that it does, and checks that its annotations agree. */
#include "commands/lint/internal.h"

#include "text/search/verbs.h"

static const mw_fault unmarked = {
    .rule = "read-only-missing",
    .is_minor = true,
    .hint = "set \"annotations\": {\"readOnlyHint\": true}, so that clients need not ask each time",
};
static const mw_fault contradicted = {
    .rule = "annotation-contradicted",
    .hint = "correct the annotation or the name; clients may run such a tool without asking",
};

/* The verb may stand anywhere; the order of the other words matters, as in a_to_b. */
mw_str mw_name_meaning(mw_arena *arena, mw_str name)
{
    int action = -1;
    mw_auto(mw_buf) rest = {0};
    for (mw_str word, left = name; mw_next_word(&left, &word);) {
        if (action < 0 && mw_verb_meaning(word) >= 0)
            action = mw_verb_meaning(word);
        else if (!mw_is_listed_nocase(word, "a an the"))
            mw_buf_printf(&rest, " %s", mw_str_lower(arena, word).ptr);
    }
    /* mw_next_word() skips what is not ASCII, which must still tell names apart. */
    for (size_t i = 0; i < name.len; i++)
        if ((unsigned char)name.ptr[i] > 0x7f)
            mw_buf_putc(&rest, name.ptr[i]);
    mw_buf_printf(&rest, "/%d", action);
    return mw_buf_keep(arena, &rest);
}

void mw_lint_annotations(mw_inspection *self)
{
    unsigned effects = mw_name_effects(self->tool.name);
    const mw_node *annotations = mw_get(self->tool.node, "annotations");
    const mw_node *read_only = mw_get(annotations, "readOnlyHint");
    bool changes = mw_effects_change(effects);

    if (effects == MW_READS && !read_only)
        mw_flag(self, &unmarked, NULL, "the name says that it reads, but it has no `readOnlyHint`");
    else if (changes && mw_is_true(read_only))
        mw_flag(self, &contradicted, NULL,
                "the name says that it changes something, but `readOnlyHint` is true");
    else if (changes && (effects & MW_DESTROYS) &&
             mw_is_false(mw_get(annotations, "destructiveHint")))
        mw_flag(self, &contradicted, NULL,
                "the name says that it destroys something, but `destructiveHint` is false");
}
