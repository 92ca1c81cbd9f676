/* What the words of a query may mean: synonyms, translations, compounds, typos and prefixes. */
#include "core/base/unicode.h"
#include "text/search/internal.h"
#include "text/search/weights.h"

enum {
    LONGEST_QUERY = 2048,
    LONGEST_WORD = 40,
    SHORTEST_GUESS = 4, /* shorter words are near too many others */
    TWO_TYPOS_FROM = 8,
    SHORTEST_HALF = 2, /* of a compound word */
};

/* A phrase of the thesaurus, which leads to the entries from `first` up to `end`. */
typedef struct entry {
    mw_phrase phrase;
    size_t first, end;
    double likeness;
} entry;

typedef mw_list(entry) entries;

typedef struct reader {
    mw_lexicon *lexicon;
    mw_query query;
    entries same, related;
    size_t known_spellings; /* those of the tools and of the thesaurus come first */
    mw_phrase words;
} reader;

/* Some neighbouring words of the query. */
typedef struct span {
    size_t at, count;
} span;

static void read_phrases(mw_lexicon *lexicon, entries *table, mw_str phrases)
{
    for (mw_str text; mw_split(&phrases, ',', &text);) {
        mw_phrase phrase = mw_lexicon_phrase(lexicon, text);
        mw_push(lexicon->arena, table, (entry){.phrase = phrase});
        if (phrase.count == 1)
            mw_term_at(lexicon, phrase.items[0])->in_thesaurus = true;
    }
}

static entries read_table(mw_lexicon *lexicon, const char *const *rows, double likeness)
{
    entries table = {0};
    for (; *rows; rows++) {
        const char *arrow = strchr(*rows, '>');
        size_t start = table.count;
        if (arrow)
            read_phrases(lexicon, &table, mw_str_between(*rows, arrow));
        size_t first = table.count;
        read_phrases(lexicon, &table, mw_cstr(arrow ? arrow : *rows));
        for (size_t i = start; i < (arrow ? first : table.count); i++)
            table.items[i] = (entry){table.items[i].phrase, first, table.count,
                                     arrow ? LIKENESS_OF_IMPLIED : likeness};
    }
    return table;
}

static bool are_equal(mw_phrase a, mw_phrase b)
{
    return a.count == b.count && mw_phrase_has_at(a, 0, b);
}

static bool is_in_tools(const reader *self, mw_phrase phrase)
{
    for (size_t i = 0; i < phrase.count; i++)
        if (!mw_term_at(self->lexicon, phrase.items[i])->in_tools)
            return false;
    return phrase.count > 0;
}

static void add_sense(reader *self, span words, mw_phrase phrase, double likeness)
{
    if (!is_in_tools(self, phrase))
        return;
    for (size_t word = words.at; word < words.at + words.count; word++) {
        mw_sense **slot = &self->query.senses[phrase.items[0]];
        while (*slot && !((*slot)->word == word && are_equal((*slot)->phrase, phrase)))
            slot = &(*slot)->next;
        if (!*slot)
            *slot = mw_new(self->lexicon->arena, mw_sense);
        if (*slot)
            **slot = (mw_sense){phrase, word, MW_MAX(likeness, (*slot)->likeness), (*slot)->next};
    }
}

typedef void (*add_fn)(reader *self, span words, mw_phrase phrase, double likeness);

static void follow(reader *self, const entries *table, span words, mw_phrase phrase,
                   double likeness, add_fn add)
{
    mw_each(from, table)
        if (are_equal(from->phrase, phrase))
            for (size_t i = from->first; i < from->end; i++)
                add(self, words, table->items[i].phrase, likeness * from->likeness);
}

static void add_with_same(reader *self, span words, mw_phrase phrase, double likeness)
{
    add_sense(self, words, phrase, likeness);
    follow(self, &self->same, words, phrase, likeness, add_sense);
}

static void add_with_related(reader *self, span words, mw_phrase phrase, double likeness)
{
    add_sense(self, words, phrase, likeness);
    follow(self, &self->related, words, phrase, likeness, add_with_same);
}

static void add_with_synonyms(reader *self, span words, mw_phrase phrase, double likeness)
{
    add_with_related(self, words, phrase, likeness);
    follow(self, &self->same, words, phrase, likeness, add_with_related);
}

static const mw_term *word_at(const reader *self, size_t at)
{
    return mw_term_at(self->lexicon, self->words.items[at]);
}

/* The thesaurus has phrases of several terms too: "look up", or a CJK word of three characters. */
static void add_phrases(reader *self, const entries *table, size_t at)
{
    mw_each(known, table) {
        if (!mw_phrase_has_at(self->words, at, known->phrase))
            continue;
        span words = {at, known->phrase.count};
        add_with_synonyms(self, words, known->phrase, 1);
        for (size_t i = at; i < at + words.count; i++)
            if (word_at(self, i)->is_cjk || (words.count > 1 && self->query.is_filler[i]))
                self->query.weights[i] = 1 / (double)words.count;
    }
}

/* The shortest spelling is the one most likely to join another word. */
static mw_str spelling_of(const reader *self, size_t at)
{
    mw_str shortest = {0};
    mw_each(spelling, &self->lexicon->spellings)
        if (spelling->id == self->words.items[at] &&
            (!shortest.ptr || spelling->text.len < shortest.len))
            shortest = spelling->text;
    return shortest.ptr && shortest.len <= LONGEST_WORD ? shortest : MW_STR("");
}

/* "screen shot" finds "screenshot". */
static void add_joined(reader *self, size_t at, mw_str word, mw_str next)
{
    if (word.len == 0 || next.len == 0)
        return;
    const char *text =
        mw_format(self->lexicon->arena, "%.*s%.*s", MW_STR_ARG(word), MW_STR_ARG(next));
    mw_phrase joined = mw_lexicon_phrase(self->lexicon, mw_cstr(text));
    /* "file s" would only be "file" again. */
    if (!mw_phrase_has_at(self->words, at, joined))
        add_with_same(self, (span){at, 2}, joined, LIKENESS_OF_COMPOUND);
}

/* "pullrequest" finds "pull request", and each half a little. The first half counts more. */
static void add_halves(reader *self, size_t at, mw_str word)
{
    for (size_t cut = SHORTEST_HALF; cut + SHORTEST_HALF <= word.len; cut++) {
        mw_lexicon_read(self->lexicon, (mw_str){word.ptr, cut});
        mw_phrase halves = mw_lexicon_phrase(self->lexicon, mw_str_skip(word, cut));
        if (halves.count != 2)
            continue;
        add_with_same(self, (span){at, 1}, halves, LIKENESS_OF_COMPOUND);
        bool are_words =
            cut >= SHORTEST_GUESS && word.len - cut >= SHORTEST_GUESS && is_in_tools(self, halves);
        if (are_words && !word_at(self, at)->in_tools)
            for (size_t i = 0; i < 2; i++)
                add_sense(self, (span){at, 1}, (mw_phrase){halves.items + i, 1},
                          i ? LIKENESS_OF_PART * LIKENESS_OF_PART : LIKENESS_OF_PART);
    }
}

static mw_phrase alone(const reader *self, uint32_t id)
{
    return (mw_phrase){&mw_term_at(self->lexicon, id)->id, 1};
}

static size_t typos_between(mw_str word, mw_str other)
{
    size_t most = word.len >= TWO_TYPOS_FROM ? 2 : 1;
    if (other.len + most < word.len || word.len + most < other.len)
        return SIZE_MAX;
    size_t typos = mw_edit_distance(word, other);
    /* A slip seldom hits the first letter, and changing it mostly gives another real word. */
    typos +=
        word.ptr[0] != other.ptr[0] && word.len != other.len + 1 && word.ptr[0] != other.ptr[1];
    return typos <= most ? typos : SIZE_MAX;
}

/* An unknown word may be a typo of the nearest known words, or the start of longer ones. */
static void add_guesses(reader *self, size_t at, mw_str word)
{
    const mw_word_form *known = self->lexicon->spellings.items;
    size_t fewest = SIZE_MAX;
    for (size_t i = 0; i < self->known_spellings; i++) {
        size_t typos = typos_between(word, known[i].text);
        fewest = MW_MIN(fewest, typos);
    }
    for (size_t i = 0; i < self->known_spellings; i++) {
        mw_phrase guess = alone(self, known[i].id);
        if (fewest != SIZE_MAX && typos_between(word, known[i].text) == fewest)
            add_with_synonyms(self, (span){at, 1}, guess,
                              fewest == 1 ? LIKENESS_OF_TYPO : LIKENESS_OF_TYPO * LIKENESS_OF_TYPO);
        else if (mw_starts_with(known[i].text, word.ptr))
            add_sense(self, (span){at, 1}, guess, LIKENESS_OF_PART);
    }
}

static bool abbreviates(mw_str letters, mw_str word)
{
    size_t found = 0;
    for (size_t i = 0; i < word.len && found < letters.len; i++)
        found += word.ptr[i] == letters.ptr[found];
    return found == letters.len && letters.ptr[0] == word.ptr[0];
}

/* Servers are often called by a few of their letters, as "pg" is for "postgres". */
static void add_servers(reader *self, size_t at, mw_str word)
{
    mw_each(term, &self->lexicon->terms)
        if ((*term)->in_server_name && abbreviates(word, (*term)->stem))
            add_sense(self, (span){at, 1}, alone(self, (*term)->id), LIKENESS_OF_TYPO);
}

/* A lone CJK character finds the pairs that hold it. */
static void add_pairs(reader *self, size_t at)
{
    mw_each(term, &self->lexicon->terms)
        if ((*term)->is_cjk && mw_find((*term)->stem, word_at(self, at)->stem))
            add_sense(self, (span){at, 1}, alone(self, (*term)->id), LIKENESS_OF_PART);
}

static void add_word(reader *self, size_t at)
{
    const mw_term *term = word_at(self, at);
    add_sense(self, (span){at, 1}, alone(self, term->id), 1);
    add_phrases(self, &self->same, at);
    add_phrases(self, &self->related, at);
    if (term->is_cjk && mw_utf8_length(term->stem) == 1)
        add_pairs(self, at);
    mw_str word = spelling_of(self, at);
    if (term->is_filler)
        return;
    if (at + 1 < self->words.count)
        add_joined(self, at, word, spelling_of(self, at + 1));
    add_halves(self, at, word);
    if (term->in_thesaurus)
        return;
    if (!term->in_tools && mw_utf8_length(word) >= SHORTEST_GUESS)
        add_guesses(self, at, word);
    /* Two letters may well turn up in some example, and still mean a server. */
    if (word.len == 2 || (!term->in_tools && word.len > 2 && word.len <= SHORTEST_GUESS))
        add_servers(self, at, word);
}

/* A brand such as "JavaScript" stays one word if it is known as one; "getUser" is split. */
static mw_phrase read_words(mw_lexicon *lexicon, mw_str text)
{
    for (mw_str piece; mw_split(&text, ' ', &piece);) {
        mw_str lower = mw_str_lower(lexicon->arena, piece);
        mw_lexicon_read(lexicon, mw_map_get(&lexicon->by_spelling, lower) ? lower : piece);
    }
    return mw_lexicon_take(lexicon);
}

mw_query mw_query_read(mw_lexicon *lexicon, mw_str text)
{
    reader self = {.lexicon = lexicon};
    self.query.senses = mw_new_array(lexicon->arena, mw_sense *, lexicon->terms.count + 1);
    self.query.reading_verbs = mw_lexicon_phrase(lexicon, mw_cstr(mw_reading_verbs));
    mw_phrase fillers = mw_lexicon_phrase(lexicon, mw_cstr(mw_filler_words));
    for (size_t i = 0; i < fillers.count; i++)
        mw_term_at(lexicon, fillers.items[i])->is_filler = true;
    self.same = read_table(lexicon, mw_same_words, LIKENESS_OF_SAME);
    self.related = read_table(lexicon, mw_related_words, LIKENESS_OF_RELATED);
    self.known_spellings = lexicon->spellings.count;
    text = mw_utf8_prefix(text, LONGEST_QUERY);
    self.words = read_words(lexicon, text);
    mw_phrase plurals = mw_lexicon_plurals(lexicon, text);
    mw_phrase list = mw_lexicon_phrase(lexicon, MW_STR("list"));
    if (lexicon->arena->failed)
        return (mw_query){0};

    self.query.list = list.items[0];
    self.query.count = self.words.count = MW_MIN(self.words.count, MW_QUERY_WORDS);
    for (size_t at = 0; at < self.words.count; at++) {
        const mw_term *term = word_at(&self, at);
        self.query.is_filler[at] = term->is_filler;
        self.query.is_plural[at] = mw_name_has(plurals, term->id);
        self.query.weights[at] = term->is_cjk ? WEIGHT_OF_BIGRAM : 1;
        if (term->is_filler)
            self.query.weights[at] = WEIGHT_OF_FILLER;
    }
    for (size_t at = 0; at < self.words.count; at++)
        add_word(&self, at);
    if (mw_term_at(lexicon, self.query.list)->in_tools)
        for (const mw_sense *sense = self.query.senses[self.query.list]; sense; sense = sense->next)
            self.query.says_list |= sense->likeness > LIKENESS_OF_RELATED;
    return self.query;
}
