/* Compares and matches Python's versions (PEP 440). Local labels do not affect the order. */
#include "commands/audit/catalog_internal.h"

/* A version is a row of numbers that sorts as the version does. */
enum {
    EPOCH,
    RELEASE,
    PHASE = RELEASE + 8,
    PHASE_NUMBER,
    POST, /* 0 without one */
    DEV,  /* NO_DEV without one */
    KEY_LENGTH,
};

enum {
    ONLY_DEV,
    ALPHA,
    BETA,
    CANDIDATE,
    FINAL
};

#define NO_DEV UINT64_MAX

typedef struct pep440 {
    uint64_t key[KEY_LENGTH];
    size_t release_end;
} pep440;

static bool read_suffix(const char **at, const char *label, uint64_t *number)
{
    const char *next = *at + mw_is_one_of(**at, "-_.");
    if (!mw_accept(&next, label))
        return false;
    next += mw_is_one_of(*next, "-_.") && mw_is_digit(next[1]);
    *number = 0;
    mw_accept_number(&next, number);
    *at = next;
    return true;
}

static void read_suffixes(const char **at, uint64_t *key)
{
    static const struct {
        const char *label;
        uint64_t phase;
    } phases[] = {
        {"alpha", ALPHA},       {"a", ALPHA},       {"beta", BETA},    {"b", BETA},
        {"preview", CANDIDATE}, {"pre", CANDIDATE}, {"rc", CANDIDATE}, {"c", CANDIDATE},
    };
    for (size_t i = 0; i < MW_COUNT(phases) && key[PHASE] == FINAL; i++)
        if (read_suffix(at, phases[i].label, &key[PHASE_NUMBER]))
            key[PHASE] = phases[i].phase;
    if (read_suffix(at, "post", &key[POST]) || read_suffix(at, "rev", &key[POST]) ||
        read_suffix(at, "r", &key[POST]) ||
        (**at == '-' && mw_is_digit((*at)[1]) && read_suffix(at, "", &key[POST])))
        key[POST]++;
    if (read_suffix(at, "dev", &key[DEV]) && key[PHASE] == FINAL && key[POST] == 0)
        key[PHASE] = ONLY_DEV;
    if (mw_accept(at, "+"))
        while (mw_is_alnum(**at) || mw_is_one_of(**at, "-_."))
            ++*at;
}

static bool read_version(const char **at, pep440 *version)
{
    *version = (pep440){.key = {[PHASE] = FINAL, [DEV] = NO_DEV}, .release_end = RELEASE};
    mw_accept(at, "v");
    if ((*at)[strspn(*at, "0123456789")] == '!' && mw_accept_number(at, &version->key[EPOCH]))
        ++*at;
    do {
        if (version->release_end == PHASE ||
            !mw_accept_number(at, &version->key[version->release_end++]))
            return false;
    } while (**at == '.' && mw_is_digit((*at)[1]) && mw_accept(at, "."));
    read_suffixes(at, version->key);
    return true;
}

static bool is_prerelease(const pep440 *version)
{
    return version->key[PHASE] != FINAL || version->key[DEV] != NO_DEV;
}

static mw_match holds(const pep440 *version, mw_str relation, const pep440 *bound, bool is_prefix)
{
    int order =
        mw_compare_numbers(version->key, bound->key, is_prefix ? bound->release_end : KEY_LENGTH);
    bool is_sibling = mw_compare_numbers(version->key, bound->key, PHASE) == 0;
    const struct {
        const char *relation;
        bool holds;
    } cases[] = {
        {"==", order == 0},
        {"===", order == 0},
        {"!=", order != 0},
        {"<=", order <= 0},
        {">=", order >= 0},
        {"<", order < 0 && !(is_sibling && is_prerelease(version) && !is_prerelease(bound))},
        {">", order > 0 && !(is_sibling && version->key[POST] && !bound->key[POST])},
        {"~=",
         order >= 0 && mw_compare_numbers(version->key, bound->key, bound->release_end - 1) == 0},
    };
    for (size_t i = 0; i < MW_COUNT(cases); i++)
        if (mw_str_is(relation, cases[i].relation))
            return cases[i].holds ? MW_MATCH_YES : MW_MATCH_NO;
    return MW_MATCH_BAD_REQUEST;
}

static mw_match match(const char *text, const char *at)
{
    pep440 version;
    read_version(&text, &version);
    bool all = true, is_eligible = !is_prerelease(&version);
    for (; *at; at += strspn(at, ", ")) {
        mw_str relation = {at, strspn(at, "<>=!~")};
        pep440 bound;
        at += relation.len + strspn(at + relation.len, " ");
        if (!read_version(&at, &bound))
            return MW_MATCH_BAD_REQUEST;
        mw_match result = holds(&version, relation, &bound, mw_accept(&at, ".*"));
        if (result == MW_MATCH_BAD_REQUEST)
            return result;
        all &= result == MW_MATCH_YES;
        is_eligible |= is_prerelease(&bound) && !mw_str_is(relation, "!=");
    }
    if (!all)
        return MW_MATCH_NO;
    return is_eligible ? MW_MATCH_YES : MW_MATCH_IF_NO_OTHER;
}

static bool is_valid(const char *text)
{
    pep440 version;
    return read_version(&text, &version) && !*text;
}

static int compare(const char *a, const char *b)
{
    pep440 x, y;
    read_version(&a, &x);
    read_version(&b, &y);
    return mw_compare_numbers(x.key, y.key, KEY_LENGTH);
}

const mw_versioning mw_pep440 = {is_valid, compare, match};
