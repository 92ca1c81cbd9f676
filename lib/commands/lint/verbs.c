/* Works out what a tool's name says that it does, and checks that its annotations agree. */
#include "commands/lint/internal.h"

typedef enum effect {
    READS = 1,
    WRITES = 2,
    DESTROYS = 4,
} effect;

typedef struct verb {
    const char *words;
    effect effect;
    bool are_synonyms;
} verb;

static const verb verbs[] = {
    {"get fetch read retrieve show view", READS, true},
    {"list enumerate", READS, true},
    {"search find lookup", READS, true},
    {"describe count inspect", READS, false},
    {"create add insert make", WRITES, true},
    {"update edit modify patch", WRITES, true},
    {"delete remove destroy erase", DESTROYS, true},
    {"purge wipe truncate kill terminate", DESTROYS, false},
    {"write set send move rename upload merge push publish deploy cancel reset replace save mark "
     "execute install restart",
     WRITES, false},
};

static const mw_fault unmarked = {
    .rule = "read-only-missing",
    .is_minor = true,
    .hint = "set \"annotations\": {\"readOnlyHint\": true}, so that clients need not ask each time",
};
static const mw_fault contradicted = {
    .rule = "annotation-contradicted",
    .hint = "correct the annotation or the name; clients may run such a tool without asking",
};

static const verb *verb_of(mw_str word)
{
    for (size_t i = 0; i < MW_COUNT(verbs); i++)
        if (mw_is_listed_nocase(word, verbs[i].words))
            return &verbs[i];
    return NULL;
}

/* The verb may stand anywhere; the order of the other words matters, as in a_to_b. */
mw_str mw_name_meaning(mw_arena *arena, mw_str name)
{
    const verb *action = NULL;
    mw_auto(mw_buf) rest = {0};
    for (mw_str word, left = name; mw_next_word(&left, &word);) {
        const verb *found = action ? NULL : verb_of(word);
        if (found && found->are_synonyms)
            action = found;
        else if (!mw_is_listed_nocase(word, "a an the"))
            mw_buf_printf(&rest, " %s", mw_str_lower(arena, word).ptr);
    }
    /* mw_next_word() skips what is not ASCII, which must still tell names apart. */
    for (size_t i = 0; i < name.len; i++)
        if ((unsigned char)name.ptr[i] > 0x7f)
            mw_buf_putc(&rest, name.ptr[i]);
    mw_buf_printf(&rest, "/%d", action ? (int)(action - verbs) : -1);
    return mw_buf_keep(arena, &rest);
}

void mw_lint_annotations(mw_inspection *self)
{
    unsigned effects = 0;
    for (mw_str word, rest = self->tool.name; mw_next_word(&rest, &word);)
        effects |= verb_of(word) ? verb_of(word)->effect : 0;
    const mw_node *annotations = mw_get(self->tool.node, "annotations");
    const mw_node *read_only = mw_get(annotations, "readOnlyHint");
    bool changes = effects != 0 && !(effects & READS);

    if (effects == READS && !read_only)
        mw_flag(self, &unmarked, NULL, "the name says that it reads, but it has no `readOnlyHint`");
    else if (changes && mw_is_true(read_only))
        mw_flag(self, &contradicted, NULL,
                "the name says that it changes something, but `readOnlyHint` is true");
    else if (changes && (effects & DESTROYS) && mw_is_false(mw_get(annotations, "destructiveHint")))
        mw_flag(self, &contradicted, NULL,
                "the name says that it destroys something, but `destructiveHint` is false");
}
