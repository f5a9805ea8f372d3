/* Reading one <task> of a C2 thread, which is one compilation. */
#pragma once

#include "family/jvm/compiler/log.h"

/* A <parse> that has not ended. */
struct open_frame {
    struct compiled_frame *frame;
    int32_t bci, opcode;
    struct compiled_step *call; /* at that bci, once a <call> has named it */
    size_t named;               /* the targets that it has named since */
    bool is_virtual;
};

struct place {
    const struct logged_method *method;
    int32_t bci;
};

/* Set `symbols`, and zero the rest. */
struct task {
    struct symbols *symbols;
    struct compilation compilation;
    bool succeeded;

    VECTOR(struct compiled_frame *) frames;
    VECTOR(struct open_frame) open;
    VECTOR(struct place) chain; /* the latest <jvms> elements, innermost first */
    struct name_table steps_by_place, frames_by_call;
    struct compiled_step *last_step, *late_call;
};

/* Leaves it ready for the next task. */
void task_deinit(struct task *task);

/* Takes an element inside the task. The error has no place. */
MUST_CHECK struct error *task_read(struct task *task, const struct element *element);
