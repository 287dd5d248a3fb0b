/* The insides of a task. */
#ifndef IG_TASK_STATE_H
#define IG_TASK_STATE_H

#include "task/history.h"
#include "task/task.h"

struct ig_task {
    /* Every list that the task was limited to: globs that each end in NUL, then an empty one. */
    ig_buffer tool_lists;
    ig_history history;
};

/* Whether the operator lists a destination. `host` is absent unless the value is an address. */
bool ig_is_trusted_destination(ig_names trusted, ig_text value, ig_text host);

#endif
