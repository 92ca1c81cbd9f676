/* One request, sent again for as long as that is safe and may help. */
#pragma once

#include "gateway/rest/download.h"
#include "gateway/rest/request.h"

typedef struct mw_rest_exchange {
    mw_rest_request *request;
    mw_download *download; /* takes the body, if there is one */
    /* Gets one of `response` and `error`, and may start the next exchange or free this one. */
    void (*on_done)(struct mw_rest_exchange *exchange, const mw_http_response *response,
                    const mcpw_error *error);

    unsigned retries;
    int64_t waited_ms;
    mw_http *http;
    mw_timer pause;
} mw_rest_exchange;

/* `on_done` is called from the loop. */
void mw_rest_exchange_start(mw_rest_exchange *self);
/* No callback follows. */
void mw_rest_exchange_stop(mw_rest_exchange *self);
