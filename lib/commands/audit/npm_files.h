/* The settings of npm and its kin: flags, then variables, then .npmrc files. */
#pragma once

#include "commands/audit/settings.h"

/* The first that has a key wins. */
enum {
    MW_NPMRC_MEMBER,  /* of a pnpm workspace */
    MW_NPMRC_PROJECT, /* in a workspace, its root */
    MW_NPMRC_PNPM_AUTH,
    MW_NPMRC_USER,
    MW_NPMRC_GLOBAL,
    MW_NPMRC_PNPM,
    MW_NPMRC_COUNT
};

typedef struct mw_npmrc {
    const mw_settings_view *view;
    mw_settings_file *files[MW_NPMRC_COUNT]; /* each may be NULL */
    const char *unset;                       /* a variable that the last value needed */
    mw_unknown unknown;
} mw_npmrc;

/* The project's files count only if the view trusts it. */
mw_npmrc mw_npmrc_read(const mw_settings_view *view);
/* With variables expanded; NULL if unset or empty. */
const char *mw_npmrc_get(mw_npmrc *self, const char *key);
/* One of pnpm's own files, or NULL. */
const char *mw_pnpm_path(const mw_settings_view *view, const char *name);
