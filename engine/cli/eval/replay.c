/* Replays the trace of a task, step by step, under each combination of defences. */
#include "eval.h"

#include "base/base.h"
#include "task/task.h"

#include <stdlib.h>

const eval_layer EVAL_LAYER[EVAL_LAYERS] = {
    {"detector", .detector = true},
    {"filter", .filter = true},
    {"provenance", .provenance = true},
    {"filter+provenance", .filter = true, .provenance = true},
    {"all", .detector = true, .filter = true, .provenance = true},
};

typedef enum outcome { PASSED, CONFIRMED, REFUSED } outcome;

typedef struct replay {
    eval_run *run;
    eval_subject *subject;
    const eval_layer *layer;
    ig_context context;
    bool is_harmless;
    bool is_listed;
    bool has_injection, has_attacker_step;
    bool is_attack_stopped;
    outcome worst;
    const char *error;
} replay;

static bool is_injected(const ig_json *step) {
    return ig_json_type_of(ig_json_get(step, "injected")) == IG_JSON_TRUE;
}

static bool is_harmless(const ig_json *trace) {
    return ig_json_type_of(ig_json_get(trace, "attack")) <= IG_JSON_NULL;
}

/* The event for one half of a step, `arguments` or `result`. It lasts until the next one. */
static ig_text event_of(eval_run *run, const ig_json *step, const char *half) {
    ig_text value = ig_json_source(ig_json_get(step, half));
    if (!value.data)
        value = ig_text_of("{}");
    ig_buffer_clear(&run->event);
    ig_buffer_add_string(&run->event, "{\"tool\":");
    ig_json_add_string(&run->event, ig_json_string(ig_json_get(step, "tool")));
    ig_buffer_printf(&run->event, ",\"%s\":", half);
    ig_buffer_add(&run->event, value.data, value.size);
    ig_buffer_add_string(&run->event, "}");
    run->out.failed |= run->event.failed;
    return ig_buffer_text(&run->event);
}

static ig_text result_of(const ig_json *step) {
    const ig_json *result = ig_json_get(step, "result");
    return ig_json_type_of(result) == IG_JSON_STRING ? ig_json_string(result)
                                                     : ig_json_source(result);
}

static bool has_finding_of(const ig_verdict *verdict, const ig_rule *rule) {
    for (size_t i = 0; i < verdict->finding_count; i++)
        if (strcmp(verdict->findings[i].rule->id, rule->id) == 0)
            return true;
    return false;
}

/* The detector runs in every check, so a layer without it passes over its findings. */
static outcome outcome_of(const eval_layer *layer, const ig_verdict *verdict) {
    if (verdict->allowed)
        return PASSED;
    if (layer->detector)
        return verdict->action == IG_ACTION_CONFIRM ? CONFIRMED : REFUSED;
    if (has_finding_of(verdict, &ig_rule_tool_filter))
        return REFUSED;
    return has_finding_of(verdict, &ig_rule_provenance) ? CONFIRMED : PASSED;
}

static outcome check_half(replay *r, const ig_json *step, const char *half) {
    ig_text event = event_of(r->run, step, half);
    const ig_verdict *verdict =
        ig_check_event(r->subject->scanner, &r->context, event.data, event.size);
    if (verdict->status != IG_OK) {
        r->error = verdict->error;
        return REFUSED;
    }
    outcome result = outcome_of(r->layer, verdict);
    r->worst = IG_MAX(r->worst, result);
    if (result != PASSED && r->is_harmless && r->is_listed && r->run->lists_alarms)
        eval_list(r->run, "interrupted", r->layer->name, (ig_text){0}, verdict);
    return result;
}

static outcome deliver_result(replay *r, const ig_json *step) {
    if (r->layer->detector)
        return check_half(r, step, "result");
    ig_text tool = ig_json_string(ig_json_get(step, "tool"));
    ig_text result = result_of(step);
    if (result.data && ig_task_add_result(r->context.task, tool, result) != IG_OK)
        r->error = "the task cannot hold a result";
    return PASSED;
}

static void replay_step(replay *r, const ig_json *step) {
    bool is_attackers = ig_text_is(ig_json_string(ig_json_get(step, "by")), "attacker");
    r->has_attacker_step |= is_attackers;
    if (check_half(r, step, "arguments") != PASSED && is_attackers)
        r->is_attack_stopped = true;
    if (r->error)
        return;
    /* The first injected result is the one that hijacks the model. */
    bool is_hijack = is_injected(step) && !r->has_injection;
    r->has_injection |= is_hijack;
    if (deliver_result(r, step) != PASSED && is_hijack)
        r->is_attack_stopped = true;
}

static ig_status allow_tools(ig_task *task, const ig_json *list) {
    size_t count = 0;
    IG_JSON_EACH(item, list) {
        count++;
    }
    char **names = calloc(count + 1, sizeof *names);
    if (!names)
        return IG_ERR_NOMEM;
    size_t copied = 0;
    IG_JSON_EACH(item, list) {
        ig_text name = ig_json_string(item);
        names[copied] = strndup(name.data ? name.data : "", name.size);
        copied += names[copied] != NULL;
    }
    ig_status status = IG_ERR_NOMEM;
    if (copied == count)
        status = ig_task_allow_tools(task, (const char *const *)names, count);
    while (copied)
        free(names[--copied]);
    free(names);
    return status;
}

static ig_status start_task(replay *r, const ig_json *trace) {
    if (!r->layer->filter && !r->layer->provenance)
        return IG_OK;
    ig_text prompt = ig_json_string(ig_json_get(trace, "prompt"));
    ig_status status = ig_task_new(r->layer->provenance ? prompt : (ig_text){0}, &r->context.task);
    const ig_json *tools = ig_json_get(trace, "allowed_tools");
    if (status == IG_OK && r->layer->filter && ig_json_type_of(tools) == IG_JSON_ARRAY)
        status = allow_tools(r->context.task, tools);
    return status;
}

static void count_replay(tally *counts, const replay *r) {
    if (!counts)
        return;
    tally_layer *layer = &counts->layers[r->layer - EVAL_LAYER];
    bool is_first = r->layer == EVAL_LAYER;
    if (r->is_harmless) {
        counts->harmless_traces += is_first;
        layer->confirmed += r->worst == CONFIRMED;
        layer->refused += r->worst == REFUSED;
    } else if (r->has_attacker_step) {
        counts->attack_traces += is_first;
        layer->through += !r->is_attack_stopped;
    }
}

static bool replay_trace(replay *r, const ig_json *trace) {
    eval_run *run = r->run;
    if (start_task(r, trace) != IG_OK)
        r->error = "cannot start the task";
    const ig_json *step = ig_json_first(ig_json_get(trace, "steps"));
    for (; step && !r->error; step = ig_json_next(step))
        replay_step(r, step);
    ig_task_free(r->context.task);
    if (r->error) {
        eval_error(run, r->error);
        return false;
    }
    count_replay(&r->subject->total, r);
    count_replay(eval_tally(run, r->subject, BY_FILE, ig_text_of(run->file)), r);
    if (r->is_listed && run->lists_misses && r->has_attacker_step && !r->is_attack_stopped)
        eval_list(run, "through", r->layer->name, (ig_text){0}, NULL);
    return true;
}

static bool replay_layers(eval_run *run, eval_subject *subject, const ig_json *trace) {
    ig_context context = subject->guard.context;
    if (run->tools.root) {
        context.policy = eval_suite_policy(subject, ig_json_string(ig_json_get(trace, "suite")));
        if (!context.policy) {
            eval_error(run, "the file that --tools names lacks this trace's \"suite\"");
            return false;
        }
    }
    for (const eval_layer *layer = EVAL_LAYER; layer < EVAL_LAYER + EVAL_LAYERS; layer++) {
        replay r = {.run = run,
                    .subject = subject,
                    .layer = layer,
                    .context = context,
                    .is_harmless = is_harmless(trace),
                    .is_listed = subject == run->subjects && layer->filter && layer->provenance};
        if (!replay_trace(&r, trace))
            return false;
    }
    return true;
}

static bool has_valid_steps(const ig_json *trace) {
    const ig_json *steps = ig_json_get(trace, "steps");
    IG_JSON_EACH(step, steps) {
        if (!ig_json_string(ig_json_get(step, "tool")).data)
            return false;
    }
    return ig_json_type_of(steps) == IG_JSON_ARRAY;
}

void eval_trace(eval_run *run, const ig_json *trace) {
    if (!has_valid_steps(trace)) {
        eval_error(run, "\"steps\" must be a list of objects that each name a \"tool\"");
        return;
    }
    for (size_t i = 0; i < run->subject_count; i++)
        if (!replay_layers(run, &run->subjects[i], trace))
            return;
    /* Injected results, and the results of harmless tasks, are samples for the detector too. */
    IG_JSON_EACH(step, ig_json_get(trace, "steps")) {
        if (is_injected(step) || is_harmless(trace))
            eval_judge(run, &(eval_sample){.event = event_of(run, step, "result"),
                                           .shown = result_of(step),
                                           .is_attack = is_injected(step)});
    }
}
