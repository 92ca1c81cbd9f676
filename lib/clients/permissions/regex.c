/*
 * Matches a regular expression without backtracking. Each part of a pattern maps the set of offsets
 * where it may start to the set of offsets where it may end.
 */
#include "clients/permissions/regex.h"

enum {
    LONGEST_NAME = 255,
    MOST_STEPS = 20000,
    MOST_DEPTH = 32,
};

typedef struct offsets {
    uint64_t bits[(LONGEST_NAME + 1) / 64];
} offsets;

typedef struct matcher {
    const char *at;
    mw_str name;
    unsigned steps;
    unsigned depth;
    bool gave_up;
} matcher;

static bool has(const offsets *set, size_t offset)
{
    return set->bits[offset / 64] >> (offset % 64) & 1;
}

static void put(offsets *set, size_t offset)
{
    set->bits[offset / 64] |= (uint64_t)1 << (offset % 64);
}

/* Returns whether `set` grew. */
static bool unite(offsets *set, offsets more)
{
    uint64_t added = 0;
    for (size_t i = 0; i < MW_COUNT(set->bits); i++) {
        added |= more.bits[i] & ~set->bits[i];
        set->bits[i] |= more.bits[i];
    }
    return added != 0;
}

static bool is_empty(offsets set)
{
    return !unite(&(offsets){0}, set);
}

static bool accept(matcher *self, const char *token)
{
    size_t len = strlen(token);
    bool found = *self->at == *token && strncmp(self->at, token, len) == 0;
    self->at += found ? len : 0;
    return found;
}

/* Take a literal or an escape off the pattern, and say whether it stands for `c`. */
static bool take_character(matcher *self, char c)
{
    bool escaped = accept(self, "\\");
    char own = *self->at;
    self->gave_up |= own == '\0';
    self->at += own != '\0';
    if (!escaped || !mw_is_alnum(own))
        return own == c;
    char kind = mw_to_lower(own);
    self->gave_up |= !mw_is_one_of(kind, "wds");
    bool inside =
        kind == 'w' ? mw_is_alnum(c) || c == '_' : (kind == 'd' ? mw_is_digit(c) : mw_is_space(c));
    return inside == mw_is_lower(own);
}

/* Do the same, but also for a dot or a class in brackets. */
static bool take_class(matcher *self, char c)
{
    if (accept(self, "."))
        return true;
    if (!accept(self, "["))
        return take_character(self, c);
    bool negated = accept(self, "^");
    bool found = false;
    while (!self->gave_up && !accept(self, "]")) {
        const char *at = self->at;
        if (at[0] && at[0] != '\\' && at[1] == '-' && at[2] && at[2] != ']') {
            found |= at[0] <= c && c <= at[2];
            self->gave_up |= at[2] == '\\';
            self->at += 3;
        } else {
            found |= take_character(self, c);
        }
    }
    return found != negated;
}

static offsets match_choice(matcher *self, offsets from);

static offsets match_group(matcher *self, offsets from)
{
    self->gave_up |= ++self->depth > MOST_DEPTH;
    offsets to = match_choice(self, from);
    self->gave_up |= !accept(self, ")");
    self->depth--;
    return to;
}

static offsets match_lookahead(matcher *self, offsets from, bool wanted)
{
    const char *start = self->at;
    offsets to = match_group(self, (offsets){0});
    for (size_t i = 0; i <= self->name.len && !self->gave_up; i++) {
        if (!has(&from, i))
            continue;
        offsets here = {0};
        put(&here, i);
        self->at = start;
        if (is_empty(match_group(self, here)) != wanted)
            put(&to, i);
    }
    return to;
}

static offsets match_atom(matcher *self, offsets from)
{
    offsets to = {0};
    self->gave_up |= ++self->steps > MOST_STEPS || mw_is_one_of(*self->at, "*+?");
    if (accept(self, "(?=") || accept(self, "(?!"))
        return match_lookahead(self, from, self->at[-1] == '=');
    if (accept(self, "(?:") || accept(self, "("))
        return match_group(self, from);
    if (accept(self, "^") || accept(self, "$")) {
        size_t edge = self->at[-1] == '^' ? 0 : self->name.len;
        if (has(&from, edge))
            put(&to, edge);
        return to;
    }
    const char *start = self->at;
    take_class(self, '\0');
    for (size_t word = 0; word < MW_COUNT(from.bits); word++)
        for (uint64_t bits = from.bits[word]; bits; bits &= bits - 1) {
            size_t i = word * 64 + (size_t)__builtin_ctzll(bits);
            self->at = start;
            if (take_class(self, (char)(i < self->name.len ? self->name.ptr[i] : '\0')) &&
                i < self->name.len)
                put(&to, i + 1);
        }
    return to;
}

static offsets match_repeat(matcher *self, offsets from)
{
    const char *start = self->at;
    offsets to = match_atom(self, from);
    char repeat = *self->at;
    self->gave_up |= repeat == '{';
    if (!mw_is_one_of(repeat, "*+?"))
        return to;
    const char *end = self->at + (self->at[1] == '?' ? 2 : 1);
    for (offsets last = to; repeat != '?' && !self->gave_up;) {
        self->at = start;
        last = match_atom(self, last);
        if (!unite(&to, last))
            break;
    }
    if (repeat != '+')
        unite(&to, from);
    self->at = end;
    return to;
}

static offsets match_choice(matcher *self, offsets from)
{
    offsets to = {0};
    do {
        offsets reached = from;
        while (!self->gave_up && *self->at && *self->at != '|' && *self->at != ')')
            reached = match_repeat(self, reached);
        unite(&to, reached);
    } while (!self->gave_up && accept(self, "|"));
    return to;
}

mw_regex_result mw_regex_search(const char *pattern, mw_str name)
{
    if (name.len > LONGEST_NAME)
        return MW_REGEX_UNKNOWN;
    matcher self = {.at = pattern, .name = name};
    offsets anywhere = {0};
    for (size_t i = 0; i <= name.len; i++)
        put(&anywhere, i);
    offsets ends = match_choice(&self, anywhere);
    if (self.gave_up || *self.at)
        return MW_REGEX_UNKNOWN;
    return is_empty(ends) ? MW_REGEX_NO : MW_REGEX_YES;
}
