/*
 * What a command needs for itself: the files that it writes and the addresses that it listens on.
 * Two commands that want the same one cannot run at once.
 */
#pragma once

#include "base/arena.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/name_table.h"

struct claim {
    const char *key;         /* two commands that have the same key clash; a file's is its path */
    const char *description; /* "the port 8080" */
    bool covers_tree;        /* the path is removed or renamed, and with it everything below */
};

/* Starts as {0}. */
struct claims {
    struct arena arena;
    VECTOR(struct claim) list; /* in the order in which they were made */
    struct name_table by_key;  /* places in `list` */
    size_t size;               /* roughly, in bytes */
    bool are_known;            /* the watch worked for the whole run */
};

void claims_deinit(struct claims *claims);

/* Copies `claim`. False if there is no room for it: a command may make any number of files. */
MUST_CHECK bool claims_add(struct claims *claims, struct claim claim);

/*
 * Watches one run of a command and all its descendants, on a thread of its own.
 *
 * A watched command has no io_uring, and no setuid programs unless root runs it. A signal whose
 * handler lacks SA_RESTART can fail a call such as mkdir() with EINTR. So a command that fails
 * under the watch may still work without it.
 */
struct claim_watch;

/*
 * Call it before fork(). `claims` is filled until claim_watch_end(). A system that cannot watch is
 * no error: the command runs as usual, and `are_known` stays false.
 */
MUST_CHECK struct error *claim_watch_begin(struct claims *claims, struct claim_watch **watch);

/* In the child, just before exec. It is async-signal-safe. If it fails, nothing is watched. */
void claim_watch_enter(const struct claim_watch *watch);

/* In the parent, once the command has ended or could not be started. *watch may be NULL. */
void claim_watch_end(struct claim_watch **watch);

/* What both want, such as "the port 8080" or "the file /var/tmp/db", or NULL. It lives in `a`. */
MUST_CHECK struct error *claims_find_clash(struct claims *a, const struct claims *b,
                                           const char **clash);
