/* Makes the security descriptor of private objects. */
#include "core/os/win32/private.h"

typedef struct private_security {
    SECURITY_ATTRIBUTES attributes;
    SECURITY_DESCRIPTOR descriptor;
    TOKEN_USER user;
    BYTE room_for_sid[SECURITY_MAX_SID_SIZE];
    ACL acl;
    BYTE room_for_entry[sizeof(ACCESS_ALLOWED_ACE) + SECURITY_MAX_SID_SIZE];
} private_security;

static bool find_user(private_security *self)
{
    HANDLE token = NULL;
    if (!OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token))
        return false;
    DWORD size = sizeof self->user + sizeof self->room_for_sid;
    bool is_found = GetTokenInformation(token, TokenUser, &self->user, size, &size);
    CloseHandle(token);
    return is_found;
}

SECURITY_ATTRIBUTES *mw_private_attributes(mw_arena *arena)
{
    private_security *self = mw_new(arena, private_security);
    if (!self) {
        SetLastError(ERROR_NOT_ENOUGH_MEMORY);
        return NULL;
    }
    self->attributes = (SECURITY_ATTRIBUTES){sizeof self->attributes, &self->descriptor, FALSE};
    /* A protected list takes no entries from the folder above. */
    bool is_made =
        find_user(self) &&
        InitializeAcl(&self->acl, sizeof self->acl + sizeof self->room_for_entry, ACL_REVISION) &&
        AddAccessAllowedAceEx(&self->acl, ACL_REVISION, OBJECT_INHERIT_ACE | CONTAINER_INHERIT_ACE,
                              FILE_ALL_ACCESS, self->user.User.Sid) &&
        InitializeSecurityDescriptor(&self->descriptor, SECURITY_DESCRIPTOR_REVISION) &&
        SetSecurityDescriptorOwner(&self->descriptor, self->user.User.Sid, FALSE) &&
        SetSecurityDescriptorDacl(&self->descriptor, TRUE, &self->acl, FALSE) &&
        SetSecurityDescriptorControl(&self->descriptor, SE_DACL_PROTECTED, SE_DACL_PROTECTED);
    return is_made ? &self->attributes : NULL;
}
