/* Tells which rows of a snapshot are the same server, as one server is often in many clients. */
#pragma once

#include "clients/config/config.h"
#include "commands/weigh/snapshot.h"

/* Set each row's `distinct_name` and `proxied`, from the entry of `config` with the same index. */
void mw_name_distinct_servers(mcpw_snapshot *snapshot, const mcpw_config *config);

/* Fill `distinct` with the row that stands for each server, and sum these rows. */
void mw_gather_distinct_servers(mcpw_snapshot *snapshot);
