#include "render/render.h"

struct error *render_profile_html(struct buffer *out, const struct profile *profile)
{
    (void)out, (void)profile;
    return error_new("this format is not written yet");
}
