/* Any text is a policy that can be asked, or gives an error that names the file. */
#include "core/base/error.h"
#include "fuzz/fuzz.h"

#include <mcpw/policy.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    mcpw_policy *policy = NULL;
    mw_auto(mcpw_error) *error = NULL;
    if (mcpw_policy_parse(&policy, "policy.json", (const char *)data, size, &error) != MCPW_OK) {
        require(!policy && error && strstr(error->message, "policy.json"));
        return 0;
    }
    require(policy && !error);
    /* Only a list can refuse a tool. A key may be spelt with escapes. */
    mw_str text = fuzz_text(data, size);
    bool may_refuse = mw_find(text, MW_STR("allow")) || mw_find(text, MW_STR("deny")) ||
                      mw_find(text, MW_STR("\\u"));
    static const char *const tools[] = {"get_issue", "read_secret", "old_name", "", "*"};
    for (size_t i = 0; i < MW_COUNT(tools); i++)
        require(mcpw_policy_allows(policy, "tracker", tools[i]) || may_refuse);
    mcpw_policy_free(policy);
    return 0;
}
