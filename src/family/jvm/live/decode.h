/* Decoding the instructions of a method that HotSpot has rewritten for its interpreter. */
#pragma once

#include "base/cursor.h"
#include "family/jvm/live/pool.h"

/* `code` is a cursor_over() the method's code alone. Damage fails the read. */
struct bytecode decode_instruction(struct pool pool, struct cursor *code);
