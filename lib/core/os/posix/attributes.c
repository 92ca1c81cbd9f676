/* Copies the owner, mode, ACL and extended attributes of a file. */
#include "core/os/file.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef __linux__
#include <sys/xattr.h>

enum {
    /* The kernel's limit for a value, and for the list of names. */
    MOST_BYTES = 64 << 10
};

/* The system derives these from the contents, so the old ones would be wrong. */
static bool is_checksum(const char *name)
{
    return mw_equal(name, "security.ima") || mw_equal(name, "security.evm");
}

/* An equal value is not set again, since setting a security label may be forbidden. */
static bool copy_one(int fd, const char *path, const char *name, char *wanted, char *present)
{
    ssize_t len = getxattr(path, name, wanted, MOST_BYTES);
    if (len < 0)
        return errno == ENODATA && fremovexattr(fd, name) == 0;
    return (fgetxattr(fd, name, present, MOST_BYTES) == len &&
            memcmp(wanted, present, (size_t)len) == 0) ||
           fsetxattr(fd, name, wanted, (size_t)len, 0) == 0;
}

/* An ACL is an extended attribute here. */
static bool copy_extended(int fd, const char *path)
{
    mw_auto(char) *names = malloc(3 * (size_t)MOST_BYTES);
    if (!names)
        return false;
    char *wanted = names + MOST_BYTES;
    char *present = wanted + MOST_BYTES;
    for (int of_old = 0; of_old <= 1; of_old++) {
        ssize_t len =
            of_old ? listxattr(path, names, MOST_BYTES) : flistxattr(fd, names, MOST_BYTES);
        if (len < 0)
            return errno == ENOTSUP;
        for (const char *name = names; name < names + len; name += strlen(name) + 1)
            if (!is_checksum(name) && !copy_one(fd, path, name, wanted, present))
                return false;
    }
    return true;
}
#elif defined(__APPLE__)
#include <copyfile.h>
#include <fcntl.h>
#include <sys/acl.h>

static bool lacks_acl(int fd)
{
    acl_t acl = acl_get_fd_np(fd, ACL_TYPE_EXTENDED);
    if (!acl)
        return errno == ENOENT || errno == ENOTSUP;
    acl_free(acl);
    return false;
}

/* Those of chflags(), such as hidden or locked. */
static bool lacks_flags(int fd)
{
    struct stat info;
    return fstat(fd, &info) == 0 && info.st_flags == 0;
}

/* fcopyfile() would mix an ACL with the one that the new file inherited. */
static bool copy_extended(int fd, const char *path)
{
    int old = open(path, O_RDONLY | O_CLOEXEC);
    if (old < 0)
        return false;
    bool copied = lacks_flags(old) && lacks_acl(old) && lacks_acl(fd) &&
                  fcopyfile(old, fd, NULL, COPYFILE_XATTR) == 0;
    close(old);
    return copied;
}
#else
static bool copy_extended(MW_UNUSED int fd, MW_UNUSED const char *path)
{
    return false;
}
#endif

bool mw_attributes_copy(int fd, const char *path)
{
    struct stat old;
    /* The mode comes last, because it would switch on an ACL that the file inherited. */
    return stat(path, &old) == 0 && fchown(fd, old.st_uid, old.st_gid) == 0 &&
           copy_extended(fd, path) && fchmod(fd, old.st_mode & 07777) == 0;
}
