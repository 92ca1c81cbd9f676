/* Scoring: BM25 over weighted fields, raised by how much of a tool's name the query explains. */
#include "text/search/internal.h"
#include "text/search/weights.h"

#include <math.h>

static const struct {
    double weight;        /* of one match in a field of usual length */
    double length_effect; /* how much a longer field lessens the weight; BM25's b */
} FIELDS[MW_SEARCH_FIELDS] = {
    [MW_SEARCH_SERVER] = {.weight = 3, .length_effect = 0},
    [MW_SEARCH_NAME] = {.weight = 2.4, .length_effect = 0.2},
    [MW_SEARCH_TITLE] = {.weight = 0.7, .length_effect = 0.3},
    [MW_SEARCH_SUMMARY] = {.weight = 1.2, .length_effect = 0.4},
    [MW_SEARCH_DETAILS] = {.weight = 0.6, .length_effect = 0.6},
    [MW_SEARCH_PARAMETERS] = {.weight = 0.4, .length_effect = 0.6},
};

/* How well one tool matches one word of the query. Each is from 0 to 1. */
typedef struct match {
    float strength;
    float likeness; /* of the best sense found */
    float server;   /* the same, in the server's name */
} match;

typedef struct ranking {
    const mw_lexicon *lexicon;
    mw_corpus corpus;
    mw_query query;
} ranking;

typedef struct occurrences {
    double total, best;
} occurrences;

static void count_senses(const ranking *self, mw_phrase text, bool is_name, occurrences *found)
{
    for (size_t at = 0; at < text.count; at++)
        for (const mw_sense *sense = self->query.senses[text.items[at]]; sense;
             sense = sense->next) {
            bool is_noise = !is_name && self->query.is_filler[sense->word] &&
                            sense->phrase.count == 1 &&
                            mw_term_at(self->lexicon, text.items[at])->is_filler;
            if (is_noise || !mw_phrase_has_at(text, at, sense->phrase))
                continue;
            found[sense->word].total += sense->likeness;
            found[sense->word].best = MW_MAX(found[sense->word].best, sense->likeness);
        }
}

static void match_tool(const ranking *self, const mw_tool_terms *tool, match *matches)
{
    double evidence[MW_QUERY_WORDS] = {0};
    for (size_t field = 0; field < MW_SEARCH_FIELDS; field++) {
        mw_phrase text = tool->fields[field];
        if (text.count == 0)
            continue;
        occurrences found[MW_QUERY_WORDS];
        memset(found, 0, self->query.count * sizeof *found);
        count_senses(self, text, field == MW_SEARCH_NAME, found);
        double length = (double)text.count / self->corpus.mean_length[field];
        double norm = 1 + (FIELDS[field].length_effect * (length - 1));
        for (size_t word = 0; word < self->query.count; word++) {
            occurrences seen = found[word];
            if (seen.best == 0)
                continue;
            double times = seen.total / seen.best;
            evidence[word] += FIELDS[field].weight * seen.best * 2 * times / (times + norm);
            matches[word].likeness = MW_MAX(matches[word].likeness, (float)seen.best);
            if (field == MW_SEARCH_SERVER)
                matches[word].server = (float)seen.best;
        }
    }
    for (size_t word = 0; word < self->query.count; word++) {
        double saturated = evidence[word] / (evidence[word] + SATURATION);
        matches[word].strength = (float)(saturated * sqrtf(matches[word].likeness));
    }
}

/* "issues" asks for get_issues or get_issue_list, and "issue" for get_issue. */
static bool agrees_in_number(const ranking *self, mw_phrase name, mw_phrase plurals,
                             const mw_sense *sense)
{
    bool wants_many = self->query.is_plural[sense->word];
    if (mw_name_has(plurals, sense->phrase.items[sense->phrase.count - 1]))
        return wants_many || self->query.says_list;
    return !wants_many || mw_name_has(name, self->query.list);
}

/* The share of the words of a tool's name, or of its title, that the query accounts for. */
static double coverage(const ranking *self, const mw_tool_terms *tool, mw_phrase name,
                       mw_phrase plurals)
{
    name.count = MW_MIN(name.count, MW_NAME_TERMS);
    double covered[MW_NAME_TERMS] = {0};
    double total = 0;
    size_t words = 0;
    for (size_t at = 0; at < name.count; at++) {
        uint32_t id = name.items[at];
        for (const mw_sense *sense = self->query.senses[id]; sense; sense = sense->next) {
            if (!mw_phrase_has_at(name, at, sense->phrase))
                continue;
            double share =
                sense->likeness *
                (agrees_in_number(self, name, plurals, sense) ? 1 : COVERAGE_OF_OTHER_NUMBER);
            for (size_t i = at; i < at + sense->phrase.count; i++)
                covered[i] = MW_MAX(covered[i], share);
        }
        if (mw_term_at(self->lexicon, id)->is_filler ||
            (name.count > 1 && mw_name_has(tool->fields[MW_SEARCH_SERVER], id)))
            continue;
        double unsaid = mw_name_has(self->query.reading_verbs, id) ? COVERAGE_OF_READING_VERB : 0;
        total += MW_MAX(covered[at], unsaid);
        words++;
    }
    return total / (double)MW_MAX(words, 1);
}

/* 0 unless the query is `name` or `server.name`; more if its case is right too. */
static double exactness(const mw_searchable *entry, mw_str query)
{
    mw_str name = mw_string_bytes(mw_get(entry->tool, "name"));
    mw_str server = mw_cstr(entry->server);
    bool is_qualified = query.len == server.len + 1 + name.len && query.ptr[server.len] == '.' &&
                        mw_starts_with_nocase(query, server.ptr);
    if (is_qualified)
        query = mw_str_skip(query, server.len + 1);
    if (query.len == 0 || !mw_str_equal_nocase(query, name))
        return 0;
    return SCORE_OF_EXACT_NAME * (1 + mw_str_equal(query, name) + is_qualified);
}

/* The inverse document frequency of a word, where a synonym counts as part of an occurrence. */
static double rarity(const ranking *self, const match *matches, size_t word)
{
    size_t count = self->corpus.tools.count;
    double found = 0;
    for (size_t i = 0; i < count; i++) {
        double likeness = matches[(i * self->query.count) + word].likeness;
        found += likeness * likeness;
    }
    return log(1 + (((double)count - found + 0.5) / (found + 0.5)));
}

static int best_first(const void *left, const void *right)
{
    const mw_hit *a = left;
    const mw_hit *b = right;
    if (a->score != b->score)
        return a->score > b->score ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

mw_hits mw_search(mw_arena *arena, const mw_searchable *tools, size_t count, const char *query)
{
    if (mw_search_load(NULL) != MCPW_OK)
        return (mw_hits){0};
    mw_auto(mw_arena) scratch = MW_CHILD_OF(arena);
    mw_auto(mw_lexicon) lexicon = {.arena = &scratch};
    mw_str text = mw_trim(mw_cstr(query));
    ranking self = {.lexicon = &lexicon, .corpus = mw_corpus_read(&lexicon, tools, count)};
    self.query = mw_query_read(&lexicon, text);
    size_t words = self.query.count;
    match *matches = mw_new_array(&scratch, match, (count * words) + 1);
    mw_hits hits = {0};
    if (!matches || scratch.failed)
        return hits;

    for (size_t i = 0; i < self.corpus.tools.count; i++)
        match_tool(&self, &self.corpus.tools.items[i], &matches[i * words]);
    double rarities[MW_QUERY_WORDS] = {0};
    for (size_t word = 0; word < words; word++)
        rarities[word] = rarity(&self, matches, word);
    for (size_t i = 0; i < self.corpus.tools.count; i++) {
        double score = 0;
        for (size_t word = 0; word < words; word++) {
            match found = matches[(i * words) + word];
            score += self.query.weights[word] * ((rarities[word] * found.strength) +
                                                 (BONUS_FOR_SERVER * found.server * found.server));
        }
        const mw_tool_terms *tool = &self.corpus.tools.items[i];
        double of_name = coverage(&self, tool, tool->fields[MW_SEARCH_NAME], tool->name_plurals);
        double of_title = coverage(&self, tool, tool->fields[MW_SEARCH_TITLE], tool->title_plurals);
        score *= 1 + (BONUS_FOR_NAME * MW_MAX(of_name, of_title)) +
                 (BONUS_FOR_WHOLE_TITLE * of_title * of_title * of_title);
        score *= tool->is_deprecated ? FACTOR_IF_DEPRECATED : 1;
        score += exactness(&tools[i], text);
        if (score > 0)
            mw_push(arena, &hits, (mw_hit){i, score});
    }
    mw_sort(&hits, best_first);
    return arena->failed ? (mw_hits){0} : hits;
}
