/* injguard._native.Engine: rules, a policy, and a scanner for each check that is under way.
 *
 * A check runs without the GIL and writes its verdicts as JSON lines. They become Python objects
 * only once the GIL is back. */
#include "binding.h"

#include "base/base.h"
#include "check/check.h"

typedef struct worker {
    ig_scanner *scanner;
    ig_buffer verdicts; /* For each, a verdict_head and then its line. */
    ig_buffer audit;
    struct worker *next_idle;
} worker;

typedef struct verdict_head {
    size_t size;
    ig_action action;
    bool allowed;
} verdict_head;

typedef struct engine {
    PyObject base;
    ig_db *db;
    ig_policy *policy;
    worker *idle; /* The GIL guards this list. */
} engine;

/* Every check takes (input, agent, tool, is_call, task, log, audit). */
enum { INPUT, AGENT, TOOL, IS_CALL, TASK, LOG, AUDIT, ARGUMENT_COUNT };

typedef struct job {
    worker *worker;
    ig_context context;
    ig_log *log;
} job;

/* Does a check's work, and returns false with an exception set if it cannot. */
typedef bool job_fn(job *job, PyObject *input);

static void on_audit(void *user, const char *line, size_t size) {
    ig_buffer_add(user, line, size);
}

static worker *take_worker(engine *self) {
    worker *taken = self->idle;
    if (taken) {
        self->idle = taken->next_idle;
        return taken;
    }
    ig_error error;
    taken = PyMem_Calloc(1, sizeof *taken);
    ig_status status = taken ? ig_scanner_new(self->db, &taken->scanner, &error) : IG_ERR_NOMEM;
    if (status == IG_OK)
        return taken;
    PyMem_Free(taken);
    raise_status(status, error.message);
    return NULL;
}

static void return_worker(engine *self, worker *used) {
    ig_buffer_clear(&used->verdicts);
    ig_buffer_clear(&used->audit);
    used->next_idle = self->idle;
    self->idle = used;
}

static void add_place(ig_buffer *out, const ig_log_event *event) {
    ig_buffer_printf(
        out, "\"format\":\"%s\",\"side\":\"%s\",\"identity\":\"%016llx\",\"time\":", event->format,
        event->side == IG_SIDE_CALL ? "call" : "result", (unsigned long long)event->identity);
    ig_json_add_string(out, event->time);
    ig_buffer_add_string(out, ",\"tool\":");
    ig_json_add_string(out, event->verdict->tool);
    ig_buffer_add_string(out, ",\"agent\":");
    ig_json_add_string(out, event->verdict->agent);
    ig_buffer_add_string(out, ",");
}

static void keep(job *j, const ig_verdict *verdict, const ig_log_event *event) {
    ig_buffer *out = &j->worker->verdicts;
    verdict_head head = {.action = verdict->action, .allowed = verdict->allowed};
    size_t start = out->size;
    ig_buffer_add(out, &head, sizeof head);
    ig_buffer_add_string(out, "{");
    if (event)
        add_place(out, event);
    ig_verdict_add_members(out, verdict);
    ig_buffer_add_string(out, "}");
    head.size = out->size - start - sizeof head;
    if (!out->failed)
        memcpy(out->data + start, &head, sizeof head);
}

static PyObject *action_name(ig_action action) {
    static PyObject *names[IG_ACTION_ERROR + 1];
    if (!names[action])
        names[action] = PyUnicode_InternFromString(ig_action_name(action));
    return names[action];
}

/* A list of (line, action, allowed). */
static PyObject *list_verdicts(const ig_buffer *verdicts) {
    PyObject *list = PyList_New(0);
    verdict_head head;
    for (size_t at = 0; list && at < verdicts->size; at += sizeof head + head.size) {
        memcpy(&head, verdicts->data + at, sizeof head);
        PyObject *item =
            Py_BuildValue("(s#OO)", verdicts->data + at + sizeof head, (Py_ssize_t)head.size,
                          action_name(head.action), head.allowed ? Py_True : Py_False);
        if (!item || PyList_Append(list, item) < 0)
            Py_CLEAR(list);
        Py_XDECREF(item);
    }
    return list;
}

static bool send_audit(PyObject *audit, const ig_buffer *lines) {
    for (size_t at = 0, size; at < lines->size; at += size + 1) {
        size = strcspn(lines->data + at, "\n");
        PyObject *result = PyObject_CallFunction(audit, "s#", lines->data + at, (Py_ssize_t)size);
        if (!result)
            return false;
        Py_DECREF(result);
    }
    return true;
}

static bool read_name(PyObject *object, ig_text *name, PyObject **held) {
    return object == Py_None || (*held = hold_text(object, name)) != NULL;
}

static bool read_handles(job *j, PyObject *const *args) {
    return (args[TASK] == Py_None ||
            (j->context.task = PyCapsule_GetPointer(args[TASK], TASK_CAPSULE)) != NULL) &&
           (args[LOG] == Py_None ||
            (j->log = PyCapsule_GetPointer(args[LOG], LOG_CAPSULE)) != NULL);
}

static PyObject *run_on_worker(job *j, PyObject *const *args, job_fn *work) {
    worker *w = j->worker;
    ig_scanner_set_audit(w->scanner, args[AUDIT] == Py_None ? NULL : on_audit, &w->audit);
    if (!work(j, args[INPUT]))
        return NULL;
    if (w->verdicts.failed || w->audit.failed)
        return PyErr_NoMemory();
    return send_audit(args[AUDIT], &w->audit) ? list_verdicts(&w->verdicts) : NULL;
}

static PyObject *run(PyObject *object, PyObject *const *args, Py_ssize_t count, job_fn *work) {
    engine *self = (engine *)object;
    if (count != ARGUMENT_COUNT)
        return PyErr_Format(PyExc_TypeError, "expected %d arguments", ARGUMENT_COUNT);
    job j = {.context = {.policy = self->policy,
                         .agent_is_fixed = args[AGENT] != Py_None,
                         .side = args[IS_CALL] == Py_True ? IG_SIDE_CALL : IG_SIDE_RESULT}};
    PyObject *agent = NULL;
    PyObject *tool = NULL;
    PyObject *verdicts = NULL;
    if (read_name(args[AGENT], &j.context.agent, &agent) &&
        read_name(args[TOOL], &j.context.tool, &tool) && read_handles(&j, args))
        j.worker = take_worker(self);
    if (j.worker) {
        verdicts = run_on_worker(&j, args, work);
        return_worker(self, j.worker);
    }
    Py_XDECREF(agent);
    Py_XDECREF(tool);
    return verdicts;
}

typedef const ig_verdict *check_fn(ig_scanner *, const ig_context *, const char *, size_t);

typedef struct held_text {
    PyObject *owner;
    ig_text text;
} held_text;

/* Checks every text of a tuple under one release of the GIL. */
static bool check_each(job *j, PyObject *inputs, check_fn *check) {
    Py_ssize_t count = PyTuple_Size(inputs);
    if (count < 0)
        return false;
    held_text *texts = PyMem_Calloc((size_t)count + 1, sizeof *texts);
    if (!texts)
        return PyErr_NoMemory() != NULL;
    Py_ssize_t held = 0;
    while (held < count &&
           (texts[held].owner = hold_text(PyTuple_GET_ITEM(inputs, held), &texts[held].text)))
        held++;
    if (held == count) {
        PyThreadState *thread = PyEval_SaveThread();
        for (const held_text *at = texts; at < texts + count; at++)
            keep(j, check(j->worker->scanner, &j->context, at->text.data, at->text.size), NULL);
        PyEval_RestoreThread(thread);
    }
    for (Py_ssize_t i = 0; i < held; i++)
        Py_DECREF(texts[i].owner);
    PyMem_Free(texts);
    return held == count;
}

static bool check_texts(job *j, PyObject *inputs) {
    return check_each(j, inputs, ig_check_text);
}

static bool check_events(job *j, PyObject *inputs) {
    return check_each(j, inputs, ig_check_event);
}

static bool write_chunk(job *j, PyObject *chunk) {
    ig_text text;
    PyObject *held = hold_text(chunk, &text);
    if (!held)
        return false;
    PyThreadState *thread = PyEval_SaveThread();
    ig_text_write(j->worker->scanner, text.data, text.size);
    PyEval_RestoreThread(thread);
    Py_DECREF(held);
    return true;
}

static bool check_chunks(job *j, PyObject *chunks) {
    PyObject *iterator = PyObject_GetIter(chunks);
    if (!iterator)
        return false;
    ig_text_begin(j->worker->scanner, &j->context);
    for (PyObject *chunk; !PyErr_Occurred() && (chunk = PyIter_Next(iterator));) {
        write_chunk(j, chunk);
        Py_DECREF(chunk);
    }
    Py_DECREF(iterator);
    if (PyErr_Occurred())
        return false;
    PyThreadState *thread = PyEval_SaveThread();
    keep(j, ig_text_end(j->worker->scanner), NULL);
    PyEval_RestoreThread(thread);
    return true;
}

static void on_log_event(void *user, const ig_log_event *event) {
    keep(user, event->verdict, event);
}

static bool check_record(job *j, PyObject *record) {
    ig_text text;
    PyObject *held = hold_text(record, &text);
    if (!held)
        return false;
    ig_error error;
    PyThreadState *thread = PyEval_SaveThread();
    /* As in `injguard scan --agent`, the agent that a log names comes first. */
    j->context.agent_is_fixed = false;
    ig_status status = ig_check_record(j->worker->scanner, &j->context, j->log, text.data,
                                       text.size, on_log_event, j, &error);
    PyEval_RestoreThread(thread);
    Py_DECREF(held);
    return status == IG_OK || raise_status(status, error.message);
}

#define METHOD(name)                                                                               \
    static PyObject *engine_##name(PyObject *self, PyObject *const *args, Py_ssize_t count) {      \
        return run(self, args, count, check_##name);                                               \
    }
METHOD(texts)
METHOD(events)
METHOD(chunks)
METHOD(record)

static void engine_free(PyObject *object) {
    engine *self = (engine *)object;
    while (self->idle) {
        worker *idle = take_worker(self);
        ig_scanner_free(idle->scanner);
        ig_buffer_free(&idle->verdicts);
        ig_buffer_free(&idle->audit);
        PyMem_Free(idle);
    }
    ig_policy_free(self->policy);
    ig_db_free(self->db);
    Py_TYPE(object)->tp_free(object);
}

/* Engine(rules_db, config_path, config_json), each of them bytes or None. */
static PyObject *engine_new(PyTypeObject *type, PyObject *args, PyObject *Py_UNUSED(keywords)) {
    const char *rules_db, *path, *json;
    Py_ssize_t rules_db_size, path_size, json_size;
    if (!PyArg_ParseTuple(args, "z#z#z#", &rules_db, &rules_db_size, &path, &path_size, &json,
                          &json_size))
        return NULL;
    engine *self = (engine *)type->tp_alloc(type, 0);
    if (!self)
        return NULL;
    ig_error error;
    ig_status status = ig_db_open(rules_db, &self->db, &error);
    if (status == IG_OK && path)
        status = ig_policy_open(self->db, path, &self->policy, &error);
    else if (status == IG_OK && json)
        status = ig_policy_parse(self->db, json, (size_t)json_size, &self->policy, &error);
    if (status == IG_OK)
        return (PyObject *)self;
    Py_DECREF(self);
    return raise_status(status, error.message);
}

#define FAST(function) (PyCFunction)(void (*)(void))(function), METH_FASTCALL, NULL

static PyMethodDef methods[] = {{"texts", FAST(engine_texts)},
                                {"events", FAST(engine_events)},
                                {"chunks", FAST(engine_chunks)},
                                {"record", FAST(engine_record)},
                                {0}};

PyTypeObject engine_type = {.ob_base = {PyObject_HEAD_INIT(NULL) 0},
                            .tp_name = "injguard._native.Engine",
                            .tp_basicsize = sizeof(engine),
                            .tp_flags = Py_TPFLAGS_DEFAULT,
                            .tp_new = engine_new,
                            .tp_dealloc = engine_free,
                            .tp_methods = methods};
