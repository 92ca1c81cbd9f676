/* The powers of Kiro. Each one that is installed is on. */
#include "clients/config/plugins.h"
#include "clients/registry.h"

static void find(mcpw_config *config, mw_finder *finder)
{
    mw_find_plugins(finder, &mw_kiro_client);
    mw_each(folder, &finder->plugins)
        mw_add_plugin(config, finder,
                      (mw_plugin){.dialect = &mw_kiro_client.config, .folder = *folder});
}

const mw_plugin_format mw_kiro_plugins = {
    .server_files = MW_WORDS("mcp.json"),
    .name_prefix = "power",
    .name_separator = "-",
    .find = find,
};
