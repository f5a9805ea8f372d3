/* Works out what a stopped system call claims. */
#pragma once

#include "clock/claims.h"

#include <linux/seccomp.h>

/* False if a claim may have been missed. */
MUST_CHECK bool claim_call_note(struct claims *claims, const struct seccomp_notif *call);
