/* Uses that leave no trace in a transcript. */
#pragma once

#include "core/base/str.h"

/* Whether a client runs servers' prompts, but its transcripts do not say whose they were. */
static inline bool mw_hides_prompts(const char *client)
{
    return mw_equal(client, "gemini-cli");
}
