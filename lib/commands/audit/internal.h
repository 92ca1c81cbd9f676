/* Declares the requests to registries, and the packages that wait for their answers. */
#pragma once

#include "commands/audit/audit.h"
#include "commands/audit/catalog_internal.h"
#include "commands/audit/settings_internal.h"
#include "core/findings/filter.h"
#include "protocol/http/http.h"

typedef struct mw_registry_query {
    struct mw_fetcher *fetcher;
    mw_ecosystem ecosystem;
    const char *name;
    mw_url url;
    const char *header; /* with the credentials, or NULL */
    mw_network network;
    mw_http *http;
    /* When the request is done, one of these three fields has the answer. */
    mw_unknown unknown;
    bool is_absent;
    mw_catalog catalog;
} mw_registry_query;

/* Set `machine`; the rest starts as zero. */
typedef struct mw_fetcher {
    mw_machine *machine;
    mw_map by_question;
    mw_list(mw_registry_query *) queries;
    size_t started;
    size_t running;
} mw_fetcher;

/* Queues a request for the next mw_fetch_all(). Returns NULL only if the arena has failed. */
const mw_registry_query *mw_ask_registry(mw_fetcher *fetcher, const mw_package *package,
                                         const mw_registry *registry);
mcpw_status mw_fetch_all(mw_fetcher *fetcher, mcpw_loop *loop, mcpw_error **error);

/* One entry's package, and what has been learnt about it. */
typedef struct mw_audit_subject {
    const mw_entry *entry;
    mw_package package;
    mw_source *source;  /* a copy of the entry's file, or NULL */
    bool is_alone;      /* The entry installs nothing else. */
    const char *unread; /* If set, it says why the packages are not known. */
    mw_registry_list lookup;
    size_t asked;                   /* how many registries have been asked */
    const mw_registry_query *query; /* the most useful answer so far, or NULL */
    const mw_registry_query *pending;
    mw_unknown if_absent;
} mw_audit_subject;

/* Returns why the entry may run packages that `bundle` lacks, or NULL. No argument may be NULL. */
const char *mw_unread_reason(mw_arena *arena, const mw_entry *entry, const mw_bundle *bundle);

/* Report the config files that could not be read. Call this before mw_judge(). */
void mw_judge_configs(mcpw_audit *audit, const mcpw_config *config,
                      const mw_finding_filter *filter);
/* Adds the record and the findings of a package, and raises the outcome. */
void mw_judge(mcpw_audit *audit, mw_arena *scratch, const mw_finding_filter *filter,
              const mw_audit_subject *subject);
