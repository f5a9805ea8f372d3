/* Input past these limits is refused. proftools(7) states them; keep the two in step. */
#pragma once

#include <stddef.h>

#define LIMIT_INPUT_BYTES ((size_t)512 << 20) /* after decompression */
#define LIMIT_LINE_BYTES ((size_t)4 << 20)
#define LIMIT_NAME_BYTES ((size_t)256 << 10)
#define LIMIT_NESTING 32
#define LIMIT_ALIAS_NODES 1000000 /* nodes that YAML anchors hold and aliases repeat, in all */
