/* The revisions of MCP that we speak. "Modern" ones have no `initialize` and no sessions. */
#pragma once

#include "core/doc/node.h"

#include <mcpw/client.h>

/* The start of the keys that MCP reserves in `_meta`. */
#define MW_META "io.modelcontextprotocol/"
/* A client whose `clientInfo` sets this to true never gets a proxy's cached lists. Ours does. */
#define MW_LIVE_LISTS_KEY "mcpw/liveLists"
/* Nor does it get shortened definitions, unless it sets this too, in order to weigh them. */
#define MW_MODEL_VIEW_KEY "mcpw/modelView"
#define MW_CLIENT_INFO_MEMBERS \
    "\"name\":\"mcpw\",\"version\":\"" MCPW_VERSION_STRING "\",\"" MW_LIVE_LISTS_KEY "\":true"
#define MW_CLIENT_INFO "{" MW_CLIENT_INFO_MEMBERS "}"
#define MW_WEIGHING_CLIENT_INFO "{" MW_CLIENT_INFO_MEMBERS ",\"" MW_MODEL_VIEW_KEY "\":true}"

/* Errors that only a modern server sends. */
enum {
    MW_CODE_BAD_HEADER = -32020,
    MW_CODE_MISSING_CAPABILITY = -32021,
    MW_CODE_UNSUPPORTED_REVISION = -32022,
};

/* Newest first; ends in NULL. */
const char *const *mw_revisions(mcpw_protocol era);
const char *mw_revision_newest(mcpw_protocol era);
/* Our own copy of `name` if we speak it in that era, else NULL. */
const char *mw_revision_find(mcpw_protocol era, const char *name);
/* The newest in an array of names that we speak in that era, or NULL. */
const char *mw_revision_choose(mcpw_protocol era, const mw_node *names);

/* Whether the method does work, and so may report progress and ask for input. */
bool mw_method_is_work(const char *method);
/* The capability that a client needs to answer a server's `method`, or NULL if there is none. */
const char *mw_question_capability(const char *method);

/* The rank of a log level, from 0 for "debug" upwards, or -1 if the name is unknown. */
int mw_log_level(const char *name);

/* What the client adds to a caller's params. */
typedef struct mw_additions {
    const char *revision;       /* NULL in the legacy era, which needs none of the next three */
    const char *capabilities;   /* JSON */
    const char *client_info;    /* JSON */
    const char *log_level;      /* may be NULL */
    const char *progress_token; /* JSON; may be NULL */
    const mw_node *round;       /* an object with `requestState` and `inputResponses`, or NULL */
} mw_additions;

/* Write `params`, which is an object or NULL, together with the additions. */
void mw_revision_write_params(mw_buf *out, const mw_node *params, const mw_additions *additions);
