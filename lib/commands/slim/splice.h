/* Puts words in front of an entry's command and takes them away, leaving all else untouched. */
#pragma once

#include "clients/config/config.h"
#include "core/doc/edit.h"

/* This is false if `args` is not beside the command, since no edit then suits every client. */
bool mw_splice_is_possible(const mw_entry *entry);

/* Returns the text from the command to the arguments, in which all edits of an entry lie. */
mw_str mw_splice_span(const mw_entry *entry);

/* `words` starts with the new program, and ends in NULL. */
void mw_splice_in(mw_arena *arena, mw_edits *edits, const mw_entry *entry,
                  const char *const *words);
/* Give a wrapped entry this program, name and policy. A NULL name stays as it is. */
void mw_splice_repoint(mw_arena *arena, mw_edits *edits, const mw_entry *entry, const char *program,
                       const char *name, const char *policy);
/* Remove the first `count` words, so that the next one is the program. */
void mw_splice_out(mw_arena *arena, mw_edits *edits, const mw_entry *entry, size_t count);

/* Write what goes between the value of `sibling` and that of a new member called `name`. */
void mw_write_next_key(mw_buf *out, const mw_config_file *file, const mw_node *sibling,
                       const char *name);
/* Take a member out of its table. Each comma goes on the side of `kept`, a member that stays. */
void mw_member_remove(mw_arena *arena, mw_edits *edits, mw_str text, const mw_node *table,
                      const mw_node *member, const mw_node *kept);
/* Append `more`. An insertion joins an edit that it touches, which fixes their order. */
void mw_edits_join(mw_arena *arena, mw_edits *edits, const mw_edits *more);
