/* What a file has besides its contents. */
#pragma once

#include <stdbool.h>

/*
 * Give the open file `fd` the owner, group, mode, ACL and extended attributes of the file at
 * `path`, and take away any others, such as an ACL from its folder. False if it cannot be done.
 */
bool mw_attributes_copy(int fd, const char *path);
