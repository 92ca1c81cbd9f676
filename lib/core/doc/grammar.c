/* Checking a document against a grammar. */
#include "core/doc/grammar.h"

const mw_grammar mw_grammar_text = {"a string that is not empty", .kind = MW_STRING};

const char *mw_hint_among(mw_arena *arena, const char *word, const char *const *candidates)
{
    const char *meant = mw_nearest(word, candidates);
    if (meant)
        return mw_format(arena, "did you mean \"%s\"?", meant);
    mw_auto(mw_buf) all = MW_CHILD_OF(arena);
    for (; *candidates; candidates++)
        mw_buf_printf(&all, "%s%s", all.len > 0 ? ", " : "use one of ", *candidates);
    return all.len > 0 ? mw_buf_keep(arena, &all).ptr : NULL;
}

static bool fits(const mw_node *value, const mw_grammar *grammar)
{
    if (value->kind == MW_STRING && (!value->text.len || strlen(value->text.ptr) < value->text.len))
        return false;
    int64_t size = value->count;
    if (value->kind == MW_NUMBER && grammar->most && !mw_integer(value, &size))
        return false;
    return size >= grammar->least && (!grammar->most || size <= grammar->most) &&
           (!grammar->accepts || grammar->accepts(value));
}

/* A misspelt key counts as present, so that it is reported as one mistake and not as two. */
static bool has_key_like(const mw_node *object, const char *name)
{
    mw_each_child(member, object)
        if (mw_edit_distance(member->key, mw_cstr(name)) <= 1)
            return true;
    return false;
}

static bool check_child(const mw_grammar_checker *self, const mw_node *child,
                        const mw_grammar *parent, const char *what)
{
    mw_auto(mw_arena) arena = MW_CHILD_OF(self->arena);
    mw_strings names = {0};
    const mw_grammar_key *key = parent->keys;
    for (; key && key->name && !mw_str_is(child->key, key->name); key++)
        mw_push(&arena, &names, key->name);
    if (key && !key->name)
        return self->report(self->data, child->raw_key,
                            mw_format(self->arena, "%s has no key \"%s\"", what, child->key.ptr),
                            mw_hint_among(self->arena, child->key.ptr, mw_strv(&names)));
    const mw_grammar *grammar = key ? key->grammar : parent->items;
    what = child->key.ptr ? mw_format(&arena, "\"%s\"", child->key.ptr)
                          : mw_format(&arena, "an item of %s", what);
    return !grammar || mw_grammar_check(self, child, grammar, what);
}

bool mw_grammar_check(const mw_grammar_checker *checker, const mw_node *value,
                      const mw_grammar *grammar, const char *what)
{
    mw_arena *arena = checker->arena;
    if (value->kind != grammar->kind || !fits(value, grammar)) {
        const char *message = mw_format(arena, "%s must be %s", what, grammar->expected);
        if (value->kind != grammar->kind)
            message = mw_format(arena, "%s, not %s", message, mw_kind_name(value));
        return checker->report(checker->data, value->raw, message, NULL);
    }
    if (grammar->choices && !mw_strv_has(grammar->choices, value->text.ptr))
        return checker->report(checker->data, value->raw,
                               mw_format(arena, "%s cannot be \"%s\"", what, value->text.ptr),
                               mw_hint_among(arena, value->text.ptr, grammar->choices));
    mw_each_child(child, grammar->keys || grammar->items ? value : NULL)
        if (!check_child(checker, child, grammar, what))
            return false;
    for (const mw_grammar_key *key = grammar->keys; key && key->name; key++)
        if (key->is_required && !has_key_like(value, key->name) &&
            !checker->report(checker->data, (mw_str){value->raw.ptr, 1},
                             mw_format(arena, "%s needs \"%s\"", what, key->name), NULL))
            return false;
    return true;
}
