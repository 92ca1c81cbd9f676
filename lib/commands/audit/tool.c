/* Asks a package manager for its default registry, so that no address is built in. */
#include "clients/config/paths.h"
#include "commands/audit/settings_internal.h"
#include "core/os/process.h"

enum {
    FARTHEST_URL = 400, /* bytes from the marker */
    TIMEOUT_MS = 15000,
};

static mw_str output_of(mw_machine *machine, const char *const *argv)
{
    const char *const *own = MW_WORDS("COLUMNS=1000", "npm_config_update_notifier=false");
    mw_strings environment = {0};
    for (const char *const *pair = machine->ctx->environment; *pair; pair++)
        if (!mw_env_lookup(own, (mw_str){*pair, strcspn(*pair, "=")}))
            mw_push(machine->arena, &environment, *pair);
    for (; *own; own++)
        mw_push(machine->arena, &environment, *own);

    mw_auto(mw_buf) text = {0};
    mw_auto(mw_buf) log = {0};
    const mw_command command = {.argv = argv,
                                .environment = mw_strv(&environment),
                                .directory = mw_neutral_folder(machine->ctx)};
    mcpw_status status = mw_capture(&text, &log, machine->ctx, &command, TIMEOUT_MS, NULL);
    machine->arena->failed |= status == MCPW_ERR_MEMORY;
    return status == MCPW_OK ? mw_buf_keep(machine->arena, &text) : MW_STR("");
}

const char *mw_ask_tool(mw_machine *machine, const char *const *argv, const char *marker)
{
    const char *answer = mw_map_get(&machine->answers, mw_cstr(argv[0]));
    if (!answer) {
        const char *start = strstr(output_of(machine, argv).ptr, marker);
        const char *url = start ? strstr(start, "http") : NULL;
        answer = url && url - start < FARTHEST_URL
                     ? mw_str_dup(machine->arena, (mw_str){url, strcspn(url, " \t\r\n)>")}).ptr
                     : "";
        mw_map_put(machine->arena, &machine->answers, mw_cstr(argv[0]), answer);
    }
    return *answer ? answer : NULL;
}
