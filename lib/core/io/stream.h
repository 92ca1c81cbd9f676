/*
 * A stream of bytes on the loop: a pipe, a socket, a terminal or a file.
 *
 * A stream reports what has happened, never what could be done, because Windows pipes cannot be
 * polled. A reader slows the other side with mw_stream_pause(), and a writer slows itself by
 * mw_stream_unsent(). No write raises SIGPIPE.
 */
#pragma once

#include "core/base/buf.h"
#include "core/io/loop.h"

typedef struct mw_stream mw_stream;

typedef enum mw_stream_event {
    MW_STREAM_READ,         /* mw_stream_received() has grown */
    MW_STREAM_NO_MEMORY,    /* there is no room for more input, which is now discarded */
    MW_STREAM_INPUT_ENDED,  /* the other side will send no more */
    MW_STREAM_WRITTEN,      /* mw_stream_unsent() has shrunk, perhaps to 0 */
    MW_STREAM_OUTPUT_ENDED, /* nobody reads any more, so all output is now discarded */
} mw_stream_event;

/* The handler is called only from the loop or mw_stream_read_now(). It may close the stream. */
typedef void (*mw_stream_fn)(void *data, mw_stream_event event);

/*
 * Take over `*fd` and set it to -1, also on failure. The stream starts paused. On Windows, `*fd`
 * must be an overlapped pipe.
 */
mcpw_status mw_stream_open(mw_stream **out, mcpw_loop *loop, int *fd, mcpw_error **error);
/* Work on a copy of the host's `fd`, which gets its flags back at the close. Errors use `name`. */
mcpw_status mw_stream_borrow(mw_stream **out, mcpw_loop *loop, int fd, const char *name,
                             mcpw_error **error);
/* Close at once, discarding what is unsent. No event follows. Accepts NULL. */
void mw_stream_close(mw_stream *stream);
MW_DEFINE_AUTO(mw_stream, mw_stream_close)

void mw_stream_set_handler(mw_stream *stream, mw_stream_fn on_event, void *data);

void mw_stream_pause(mw_stream *stream, bool is_paused);
/* The input that has not been consumed. The caller may overwrite it. */
mw_buf *mw_stream_received(mw_stream *stream);
void mw_stream_consume(mw_stream *stream, size_t count);
/* Go on reading, so that the other side is not blocked, but report only the end of the input. */
void mw_stream_discard_input(mw_stream *stream);
/* Report at once what has arrived in a pipe of mw_stream_open(), even while paused. */
void mw_stream_read_now(mw_stream *stream);
/* False once the input has ended, and for NULL. */
bool mw_stream_is_readable(const mw_stream *stream);

/* To write, fill the room that this returns, and commit it. Returns NULL if memory runs out. */
char *mw_stream_reserve(mw_stream *stream, size_t count);
void mw_stream_commit(mw_stream *stream, size_t count);
/* The committed bytes that the system has yet to take. 0 for NULL. */
size_t mw_stream_unsent(const mw_stream *stream);
/*
 * True only if it is certain that the other end of this pipe has read nothing. Linux can always
 * tell, Windows until the other end is closed, and macOS never.
 */
bool mw_stream_is_all_unread(const mw_stream *stream);
