/* Names in Markdown, where they stay text. Very long ones are cut. */
#pragma once

#include "base/buffer.h"

void put_markdown_text(struct buffer *out, const char *text);
void put_markdown_code(struct buffer *out, const char *text);
