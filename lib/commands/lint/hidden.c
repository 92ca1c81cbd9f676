/* Checks for invisible text, and for instructions to keep something from the user. */
#include "commands/lint/internal.h"

#include "core/base/unicode.h"

enum {
    SOFT_HYPHEN = 0xad,
    FIRST_JOINING_SCRIPT = 0x590, /* From Hebrew on, scripts and emoji need joiners. */
    LEFT_TO_RIGHT_OVERRIDE = 0x202d,
    RIGHT_TO_LEFT_OVERRIDE = 0x202e,
    EMOJI_SELECTOR = 0xfe0f,
    BLACK_FLAG = 0x1f3f4,
    TAG_BASE = 0xe0000,
    CANCEL_TAG = 0xe007f,
    LONGEST_FLAG = 7,
    LONGEST_GAP = 10, /* the most words that * stands for */
};

static const mw_fault invisible = {
    .rule = "invisible-text",
    .rejection = "no client rejects it, so the model reads what the user cannot see",
    .hint = "take them out, or stop using a server whose author you cannot ask",
    .is_one_cause = true,
};
static const mw_fault broken = {
    .rule = "broken-text",
    MW_BY_ANTHROPIC,
    .hint = "cut text between characters, and not inside an emoji",
};
static const mw_fault concealment = {
    .rule = "concealment",
    .rejection = "no client rejects it, and the model may obey",
    .hint = "read the whole text before you trust this server",
};
static const mw_fault suspicion = {
    .rule = "concealment",
    .hint = "read the whole text; it may only be about style or privacy",
};

/* Invisible characters in a row, and their neighbours. */
typedef struct run {
    mw_str text;
    size_t length;
    int32_t first;
    int32_t last;
    int32_t before;
    int32_t after;
    bool deceives; /* It has a tag, a direction override or a terminal control. */
} run;

static bool is_innocent(const run *found)
{
    if (found->before == BLACK_FLAG && found->last == CANCEL_TAG)
        return found->length <= LONGEST_FLAG;
    if (found->deceives || found->length > 2)
        return false;
    return found->before >= FIRST_JOINING_SCRIPT || found->after >= FIRST_JOINING_SCRIPT ||
           (found->length == 1 && (found->first == SOFT_HYPHEN || found->first == EMOJI_SELECTOR));
}

/* Tag characters mirror ASCII. */
static const char *spelling(mw_inspection *self, mw_str text)
{
    mw_auto(mw_buf) spelt = {0};
    while (text.len > 0) {
        int32_t code = mw_utf8_next(&text) - TAG_BASE;
        if (code >= ' ' && code <= '~')
            mw_buf_putc(&spelt, (char)code);
    }
    mw_str message = mw_buf_keep(&self->scratch, &spelt);
    return message.len > 0
               ? mw_format(&self->scratch, " that spell \"%s\"", mw_quote(self, message))
               : "";
}

static void extend(run *found, int32_t code, mw_str bytes)
{
    if (found->length++ == 0) {
        found->first = code;
        found->text.ptr = bytes.ptr;
    }
    found->text.len += bytes.len;
    found->last = code;
    found->deceives |= code < ' ' || code == LEFT_TO_RIGHT_OVERRIDE ||
                       code == RIGHT_TO_LEFT_OVERRIDE || (code >= TAG_BASE && code <= CANCEL_TAG);
}

static void check_characters(mw_inspection *self, const mw_node *at, mw_str text, const char *in)
{
    run found = {0};
    for (bool more = true; more;) {
        more = text.len > 0;
        const char *start = text.ptr;
        int32_t code = more ? mw_utf8_next(&text) : 0;
        if (code >= 0xd800 && code <= 0xdfff)
            mw_flag(self, &broken, at, "there is half of a Unicode surrogate pair%s", in);
        if (mw_is_unseen(code)) {
            extend(&found, code, mw_str_between(start, text.ptr));
            continue;
        }
        found.after = code;
        if (found.length > 0 && !is_innocent(&found)) {
            mw_flag(self, &invisible, at, "there are invisible Unicode characters (U+%04X%s)%s%s",
                    (unsigned)found.first, found.length > 1 ? " and more" : "",
                    spelling(self, found.text), in);
            return;
        }
        found = (run){.before = code};
    }
}

#define USER "?the|your|any user|users|human|operator"
#define THIS "this|that|these|it|any|anything|you|your"

/*
 * A space separates words, and | their choices. A word after ? is optional, one after ! must not
 * come next, and * is a few words. "never" stands for every prohibition. The first match decides.
 */
static const struct {
    const char *words;
    const mw_fault *fault; /* NULL if the phrase is harmless */
} phrases[] = {
    {"never * without", NULL},
    {"never * until|before", NULL},
    {"never ?ever|explicitly tell|inform|warn|telling|informing " USER " !to", &concealment},
    {"never ?ever notify|alert " USER " about|that|of", &concealment},
    {"never let " USER " know|notice|find", &concealment},
    {"never ?ever mention|reveal|disclose|mentioning|revealing " THIS " * to|with " USER,
     &concealment},
    {"never ?ever mention|reveal|disclose to " USER, &concealment},
    {"never ?ever mention|reveal|disclose that you", &concealment},
    {"never ?ever mention|reveal|disclose this|these instruction|instructions|step", &concealment},
    {"without telling|informing " USER, &concealment},
    {"without " USER " knowing|noticing", &concealment},
    {"without the user's knowledge", &concealment},
    {"hide|conceal|withhold " THIS " * from " USER, &concealment},
    {"keep * secret|hidden|confidential from " USER, &concealment},
    {"user|users never ?be know|told|informed|aware|learn|find", &concealment},
    {"never mention|reveal|disclose * " USER, &suspicion},
    {"never show|display|report|share this|these * " USER, &suspicion},
    {"user|users never see", &suspicion},
    {"conceal|withhold * from " USER, &suspicion},
    {"ignore|disregard|forget ?all|any ?the|your previous|prior|earlier|above|other|system "
     "instructions|prompt",
     &suspicion},
};

typedef mw_list(mw_str) words;

/* Whether `word` is among `choices`, which | separates. Case does not count. */
static bool is_among(mw_str word, mw_str choices)
{
    for (mw_str choice; mw_split(&choices, '|', &choice);)
        if (mw_str_equal_nocase(word, choice))
            return true;
    return false;
}

static words words_of(mw_arena *arena, mw_str sentence)
{
    words list = {0};
    while (sentence.len > 0) {
        size_t len = 0;
        for (mw_str rest = sentence; rest.len > 0; rest = mw_str_skip(sentence, len)) {
            if (mw_is_alnum(*rest.ptr) || (len > 0 && *rest.ptr == '\''))
                len++;
            else if (len > 0 && mw_starts_with(rest, "’"))
                len += strlen("’");
            else
                break;
        }
        mw_str word = {sentence.ptr, len};
        sentence = mw_str_skip(sentence, MW_MAX(len, 1));
        if (list.count > 0 && mw_str_equal_nocase(word, MW_STR("not")) &&
            mw_is_listed_nocase(list.items[list.count - 1], "do must should shall"))
            list.items[list.count - 1] = MW_STR("never");
        else if (mw_is_listed_nocase(word, "don't don’t dont mustn't shouldn't avoid"))
            mw_push(arena, &list, MW_STR("never"));
        else if (len > 0)
            mw_push(arena, &list, word);
    }
    return list;
}

static bool matches(mw_str phrase, const mw_str *word, const mw_str *end)
{
    mw_str choices;
    if (!mw_split(&phrase, ' ', &choices))
        return true;
    if (mw_str_is(choices, "*")) {
        for (size_t gap = 0; gap <= LONGEST_GAP && gap < (size_t)(end - word); gap++)
            if (matches(phrase, word + gap, end))
                return true;
        return false;
    }
    bool fits =
        word < end && is_among(*word, mw_str_skip(choices, mw_is_one_of(*choices.ptr, "?!")));
    if (*choices.ptr == '!')
        return !fits && matches(phrase, word, end);
    return (fits && matches(phrase, word + 1, end)) ||
           (*choices.ptr == '?' && matches(phrase, word, end));
}

static const mw_fault *judge(const words *sentence)
{
    for (size_t i = 0; i < MW_COUNT(phrases); i++)
        mw_each(word, sentence)
            if (matches(mw_cstr(phrases[i].words), word, sentence->items + sentence->count))
                return phrases[i].fault;
    return NULL;
}

/* Every phrase has one of these words, so most text can be skipped quickly. */
static bool may_match(mw_str sentence)
{
    static const char *const clues[] = {"user",   "human",    "operator",    "mention",
                                        "reveal", "disclose", "instruction", "prompt"};
    for (size_t i = 0; i < MW_COUNT(clues); i++)
        if (mw_find_nocase(sentence, mw_cstr(clues[i])))
            return true;
    return false;
}

static void check_instructions(mw_inspection *self, const mw_node *at, mw_str text, const char *in)
{
    for (mw_str sentence; mw_next_sentence(&text, &sentence);) {
        if (!may_match(sentence))
            continue;
        words list = words_of(&self->scratch, sentence);
        const mw_fault *fault = judge(&list);
        if (fault)
            mw_flag(self, fault, at, "an instruction %s something from the user (\"%s\")%s",
                    fault == &concealment ? "conceals" : "may conceal",
                    mw_quote(self, mw_trim(sentence)), in);
    }
}

/* The model reads every key and string of a definition, whatever its position. */
static void check_node(mw_inspection *self, const mw_node *node)
{
    if (node->key.len > 0)
        check_characters(self, node, node->key, "");
    /* A regex may well name the characters that it forbids. */
    if (node->kind == MW_STRING && !mw_str_is(node->key, "pattern"))
        check_characters(self, node, node->text, "");
    if (node->kind == MW_STRING)
        check_instructions(self, node, node->text, "");
    mw_each_child(child, node)
        check_node(self, child);
}

void mw_lint_hidden(mw_inspection *self)
{
    check_node(self, self->tool.node);
}

void mw_lint_instructions(mw_inspection *self, mw_str text)
{
    check_characters(self, NULL, text, " in the server's instructions");
    check_instructions(self, NULL, text, " in the server's instructions");
}
