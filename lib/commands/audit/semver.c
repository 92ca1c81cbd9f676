/* Compares semantic versions, and matches them against ranges as npm does. */
#include "commands/audit/catalog_internal.h"

#define LABEL_CHARACTERS "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ-."

typedef struct semver {
    uint64_t parts[3];
    size_t count; /* of the parts before a wildcard or the end */
    mw_str prerelease;
} semver;

static bool read_version(const char **at, semver *version)
{
    *version = (semver){0};
    *at += strspn(*at, "v= ");
    size_t seen = 0;
    do {
        uint64_t part = 0;
        if (mw_accept_number(at, &part)) {
            if (version->count == seen)
                version->parts[version->count++] = part;
        } else if (!mw_accept(at, "x") && !mw_accept(at, "*")) {
            return false;
        }
    } while (++seen < 3 && mw_accept(at, "."));
    if (seen == 3 && mw_accept(at, "-")) {
        version->prerelease = (mw_str){*at, strspn(*at, LABEL_CHARACTERS)};
        *at += version->prerelease.len;
    }
    if (mw_accept(at, "+"))
        *at += strspn(*at, LABEL_CHARACTERS);
    return !**at || mw_is_one_of(**at, " |");
}

static int compare_labels(mw_str a, mw_str b)
{
    uint64_t x = 0, y = 0;
    bool a_is_number = mw_parse_u64(a, &x), b_is_number = mw_parse_u64(b, &y);
    if (a_is_number || b_is_number)
        return a_is_number && b_is_number ? MW_ORDER(x, y) : b_is_number - a_is_number;
    int order = memcmp(a.ptr, b.ptr, MW_MIN(a.len, b.len));
    return order ? order : MW_ORDER(a.len, b.len);
}

/* Compares only the parts that `bound` has, so 1.2.9 equals 1.2. */
static int compare_to(const semver *version, const semver *bound)
{
    int order = mw_compare_numbers(version->parts, bound->parts, bound->count);
    mw_str a = version->prerelease, b = bound->prerelease;
    if (order || bound->count < 3)
        return order;
    if (a.len == 0 || b.len == 0)
        return (a.len == 0) - (b.len == 0);
    while (!order) {
        mw_str x, y;
        bool has_x = mw_split(&a, '.', &x), has_y = mw_split(&b, '.', &y);
        if (!has_x || !has_y)
            return has_x - has_y;
        order = compare_labels(x, y);
    }
    return order;
}

static bool holds(const semver *version, mw_str relation, const semver *bound)
{
    int order = compare_to(version, bound);
    if (mw_starts_with(relation, "~") || mw_starts_with(relation, "^")) {
        /* ~ fixes two parts, and ^ fixes those up to the first that is not 0. */
        size_t fixed = *relation.ptr == '~' ? 2 : 1;
        while (*relation.ptr == '^' && fixed < bound->count && bound->parts[fixed - 1] == 0)
            fixed++;
        return order >= 0 &&
               mw_compare_numbers(version->parts, bound->parts, MW_MIN(bound->count, fixed)) == 0;
    }
    if (order == 0)
        return relation.len == 0 || mw_ends_with(relation, "=");
    return mw_starts_with(relation, order < 0 ? "<" : ">");
}

/* Matches up to the next ||. A pre-release fits only if a bound is a pre-release of its version. */
static mw_match match_set(const semver *version, const char **at)
{
    bool all = true, is_eligible = version->prerelease.len == 0, is_upper_end = false;
    for (*at += strspn(*at, " "); **at && **at != '|'; *at += strspn(*at, " ")) {
        mw_str relation = {*at, strspn(*at, "<>=~^")};
        semver bound;
        *at += relation.len;
        if (!read_version(at, &bound))
            return MW_MATCH_BAD_REQUEST;
        if (is_upper_end)
            relation = MW_STR("<=");
        is_upper_end = mw_accept(at, " - ");
        all &= holds(version, is_upper_end ? MW_STR(">=") : relation, &bound);
        is_eligible |=
            bound.prerelease.len > 0 && mw_compare_numbers(version->parts, bound.parts, 3) == 0;
    }
    return all && is_eligible ? MW_MATCH_YES : MW_MATCH_NO;
}

static mw_match match(const char *text, const char *range)
{
    semver version;
    read_version(&text, &version);
    bool any = false;
    do {
        mw_match result = match_set(&version, &range);
        if (result == MW_MATCH_BAD_REQUEST)
            return result;
        any |= result == MW_MATCH_YES;
    } while (mw_accept(&range, "||"));
    if (*range)
        return MW_MATCH_BAD_REQUEST;
    return any ? MW_MATCH_YES : MW_MATCH_NO;
}

static bool is_valid(const char *text)
{
    semver version;
    return mw_is_digit(*text) && read_version(&text, &version) && version.count == 3 && !*text;
}

static int compare(const char *a, const char *b)
{
    semver x, y;
    read_version(&a, &x);
    read_version(&b, &y);
    return compare_to(&x, &y);
}

const mw_versioning mw_semver = {is_valid, compare, match};
