/*
 * A diff across two releases of a VM. Each has its own library and its own way of counting, and
 * neither is the user's doing. So what the program did alike on both is taken to cost the same.
 */
#pragma once

#include "diff/comparison.h"

/* After the nodes have their costs: gives OLD the costs of NEW where only the VM differs. */
void discount_upgrade(struct comparison *comparison);

doubt_test doubt_if_upgraded;
