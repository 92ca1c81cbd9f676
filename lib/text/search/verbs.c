/* The verbs that tools are named with. */
#include "text/search/verbs.h"

typedef struct verb {
    const char *words;
    mw_effect effect;
    bool are_synonyms;
} verb;

static const verb verbs[] = {
    {"get fetch read retrieve show view", MW_READS, true},
    {"list enumerate", MW_READS, true},
    {"search find lookup", MW_READS, true},
    {"describe count inspect", MW_READS, false},
    {"create add insert make", MW_WRITES, true},
    {"update edit modify patch", MW_WRITES, true},
    {"delete remove destroy erase", MW_DESTROYS, true},
    {"purge wipe truncate kill terminate", MW_DESTROYS, false},
    {"write set send move rename upload merge push publish deploy cancel reset replace save mark "
     "execute install restart",
     MW_WRITES, false},
};

static const verb *verb_of(mw_str word)
{
    for (size_t i = 0; i < MW_COUNT(verbs); i++)
        if (mw_is_listed_nocase(word, verbs[i].words))
            return &verbs[i];
    return NULL;
}

unsigned mw_name_effects(mw_str name)
{
    unsigned effects = 0;
    for (mw_str word; mw_next_word(&name, &word);) {
        const verb *found = verb_of(word);
        effects |= found ? found->effect : 0;
    }
    return effects;
}

int mw_verb_meaning(mw_str word)
{
    const verb *found = verb_of(word);
    return found && found->are_synonyms ? (int)(found - verbs) : -1;
}
