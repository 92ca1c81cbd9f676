/**
 * @file
 * libmcpw: check, weigh and slim stacks of MCP servers. <mcpw/core.h> states the conventions.
 */
#ifndef MCPW_MCPW_H
#define MCPW_MCPW_H

#include <mcpw/audit.h>
#include <mcpw/check.h>
#include <mcpw/client.h>
#include <mcpw/config.h>
#include <mcpw/context.h>
#include <mcpw/core.h>
#include <mcpw/count.h>
#include <mcpw/diff.h>
#include <mcpw/endpoint.h>
#include <mcpw/finding.h>
#include <mcpw/fix.h>
#include <mcpw/lint.h>
#include <mcpw/loop.h>
#include <mcpw/oauth.h>
#include <mcpw/policy.h>
#include <mcpw/proxy.h>
#include <mcpw/report.h>
#include <mcpw/result.h>
#include <mcpw/rpc.h>
#include <mcpw/scan.h>
#include <mcpw/server.h>
#include <mcpw/slim.h>
#include <mcpw/snapshot.h>
#include <mcpw/survey.h>
#include <mcpw/tokenizer.h>
#include <mcpw/tools.h>
#include <mcpw/transport.h>
#include <mcpw/usage.h>

#endif
