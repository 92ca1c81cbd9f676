/* Opening the user's browser. No command line is made, so no part of the URL can become one. */
#include "internal.h"

#include <objbase.h>
#include <shellapi.h>
#include <stdlib.h>

bool start_browser(const char *url)
{
    wchar_t *wide = to_wide(url);
    if (!wide)
        return false;
    /* The shell may hand the URL on through COM. */
    HRESULT com = CoInitializeEx(NULL, COINIT_APARTMENTTHREADED | COINIT_DISABLE_OLE1DDE);
    SHELLEXECUTEINFOW request = {
        .cbSize = sizeof request,
        .fMask = SEE_MASK_NOASYNC | SEE_MASK_FLAG_NO_UI,
        .lpVerb = L"open",
        .lpFile = wide,
        .nShow = SW_SHOWNORMAL,
    };
    bool started = ShellExecuteExW(&request);
    if (SUCCEEDED(com))
        CoUninitialize();
    free(wide);
    return started;
}
