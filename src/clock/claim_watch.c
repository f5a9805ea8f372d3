#include "clock/claim_call.h"
#include "clock/claim_filter.h"
#include "clock/claim_keeper.h"
#include "clock/claims.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <sys/socket.h>
#include <unistd.h>

struct claim_watch {
    struct claims *claims;
    pthread_t thread;
    int line; /* to the keeper; -1 if nothing is watched */
};

static void *read_reports(void *context)
{
    const struct claim_watch *watch = context;
    struct keeper_report report;
    bool is_complete = true;
    while (TEMP_FAILURE_RETRY(recv(watch->line, &report, sizeof report, 0)) == sizeof report) {
        if (report.is_last) {
            watch->claims->are_known = is_complete;
            break;
        }
        is_complete = is_complete && claim_call_note(watch->claims, &report.call);
        send(watch->line, "", 1, MSG_NOSIGNAL);
    }
    return NULL;
}

/* With every signal blocked, so that Ctrl-C goes to the thread that waits for the command. */
static bool start_thread(struct claim_watch *watch)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    bool has_started = !pthread_create(&watch->thread, NULL, read_reports, watch);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return has_started;
}

struct error *claim_watch_begin(struct claims *claims, struct claim_watch **watch)
{
    claims->are_known = false;
    struct claim_watch *created = *watch = memory_allocate(1, sizeof *created);
    TRY_ALLOCATE(created);
    created->claims = claims;
    created->line = claim_filter_is_available() ? claim_keeper_start() : -1;
    if (created->line >= 0 && !start_thread(created)) {
        close(created->line);
        created->line = -1;
    }
    return NULL;
}

void claim_watch_enter(const struct claim_watch *watch)
{
    if (!watch || watch->line < 0)
        return;
    int listener = claim_filter_install();
    if (listener >= 0) {
        claim_keeper_hand_over(watch->line, listener);
        close(listener);
    }
    /* The keeper learns that proftools has died when the socket's last copy closes. */
    close(watch->line);
}

void claim_watch_end(struct claim_watch **watch)
{
    if (*watch && (*watch)->line >= 0) {
        shutdown((*watch)->line, SHUT_WR);
        pthread_join((*watch)->thread, NULL);
        close((*watch)->line);
    }
    memory_free(*watch);
    *watch = NULL;
}
