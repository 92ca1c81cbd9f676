/* Finds the files and folders that an mw_location describes, such as those of a client's plugins.
 */
#pragma once

#include "clients/ai_client.h"
#include "clients/config/paths.h"
#include "core/base/map.h"
#include "core/doc/node.h"

/* A file that was read once, for all who ask. */
typedef struct mw_found_file {
    mw_str text;
    bool is_read;
    bool is_parsed;
    const mw_node *root;
} mw_found_file;

/* Set the first four fields. */
typedef struct mw_finder {
    mw_process_view view;
    mw_arena *scratch;    /* holds the paths that are returned */
    mw_arena *file_arena; /* holds `files`, which may outlive the finder */
    mw_map *files;        /* from paths to mw_found_file */
    mw_strings projects;  /* where relative folders are sought */
    mw_strings plugins;   /* what MW_EACH_PLUGIN stands for */
    mw_strings unclear;   /* the files that could not be read or parsed */
} mw_finder;

/*
 * Add `folder` and those above it, up to the root of its repository or else the home folder. For a
 * git worktree, also add the main checkout.
 */
void mw_finder_add_project(mw_finder *self, const char *folder);

/* Returns all of `folders` that exist. */
mw_strings mw_find_folders(mw_finder *self, const char *const *folders);
/* Returns what exists at any of `patterns` below `folder`. */
mw_strings mw_find_below(mw_finder *self, const char *folder, const char *const *patterns);
/* Returns what exists at any row of `places`, which may be NULL. */
mw_strings mw_find_places(mw_finder *self, const mw_location *places);
/* Set `plugins` to the folders of the client's plugins. */
void mw_find_plugins(mw_finder *self, const mw_ai_client *client);

/* Returns NULL unless `path` is a file that can be read. */
mw_found_file *mw_finder_read(mw_finder *self, const char *path);
/* Returns the root of a JSON or TOML file, or NULL. */
const mw_node *mw_finder_parse(mw_finder *self, const char *path);
