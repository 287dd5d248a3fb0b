/* injguard._native: texts, errors, tasks and logs. The package's classes are its only callers. */
#include "binding.h"

static PyObject *error_class;

PyObject *raise_status(ig_status status, const char *message) {
    if (status == IG_ERR_NOMEM)
        return PyErr_NoMemory();
    return PyErr_Format(error_class, "%s", message);
}

PyObject *hold_text(PyObject *object, ig_text *text) {
    PyObject *bytes;
    if (PyUnicode_Check(object)) {
        Py_ssize_t size;
        const char *data = PyUnicode_AsUTF8AndSize(object, &size);
        if (data) {
            *text = (ig_text){data, (size_t)size};
            Py_INCREF(object);
            return object;
        }
        /* A lone surrogate must not keep the rest of the text from being scanned. */
        PyErr_Clear();
        bytes = PyUnicode_AsEncodedString(object, "utf-8", "surrogatepass");
    } else if (PyObject_CheckBuffer(object)) {
        bytes = PyBytes_FromObject(object);
    } else {
        return PyErr_Format(PyExc_TypeError, "expected str or bytes, not %s",
                            Py_TYPE(object)->tp_name);
    }
    if (bytes)
        *text = (ig_text){PyBytes_AS_STRING(bytes), (size_t)PyBytes_GET_SIZE(bytes)};
    return bytes;
}

static PyObject *none_unless_failed(ig_status status) {
    if (status != IG_OK)
        return raise_status(status, "a task's tools must be limited before its first result");
    Py_RETURN_NONE;
}

static int to_task(PyObject *capsule, void *out) {
    return (*(ig_task **)out = PyCapsule_GetPointer(capsule, TASK_CAPSULE)) != NULL;
}

static void free_task(PyObject *capsule) {
    ig_task_free(PyCapsule_GetPointer(capsule, TASK_CAPSULE));
}

static PyObject *task_new(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(nothing)) {
    ig_task *task;
    if (ig_task_new((ig_text){0}, &task) != IG_OK)
        return PyErr_NoMemory();
    PyObject *capsule = PyCapsule_New(task, TASK_CAPSULE, free_task);
    if (!capsule)
        ig_task_free(task);
    return capsule;
}

static PyObject *task_add_prompt(PyObject *Py_UNUSED(module), PyObject *args) {
    ig_task *task;
    PyObject *object;
    ig_text prompt = {0};
    if (!PyArg_ParseTuple(args, "O&O", to_task, &task, &object))
        return NULL;
    PyObject *held = hold_text(object, &prompt);
    if (!held)
        return NULL;
    ig_status status = ig_task_add_prompt(task, prompt);
    Py_DECREF(held);
    return none_unless_failed(status);
}

static PyObject *task_add_result(PyObject *Py_UNUSED(module), PyObject *args) {
    ig_task *task;
    PyObject *object;
    const char *tool;
    Py_ssize_t tool_size;
    ig_text result = {0};
    if (!PyArg_ParseTuple(args, "O&s#O", to_task, &task, &tool, &tool_size, &object))
        return NULL;
    PyObject *held = hold_text(object, &result);
    if (!held)
        return NULL;
    ig_status status = ig_task_add_result(task, (ig_text){tool, (size_t)tool_size}, result);
    Py_DECREF(held);
    return none_unless_failed(status);
}

static PyObject *task_allow_tools(PyObject *Py_UNUSED(module), PyObject *args) {
    ig_task *task;
    PyObject *names;
    if (!PyArg_ParseTuple(args, "O&O!", to_task, &task, &PyTuple_Type, &names))
        return NULL;
    Py_ssize_t count = PyTuple_GET_SIZE(names);
    const char **tools = PyMem_Calloc((size_t)count + 1, sizeof *tools);
    if (!tools)
        return PyErr_NoMemory();
    Py_ssize_t read = 0;
    while (read < count && PyArg_Parse(PyTuple_GET_ITEM(names, read), "s", &tools[read]))
        read++;
    PyObject *result =
        read < count ? NULL : none_unless_failed(ig_task_allow_tools(task, tools, (size_t)count));
    PyMem_Free(tools);
    return result;
}

static void free_log(PyObject *capsule) {
    ig_log_free(PyCapsule_GetPointer(capsule, LOG_CAPSULE));
}

static PyObject *log_new(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(nothing)) {
    ig_log *log;
    if (ig_log_new(&log) != IG_OK)
        return PyErr_NoMemory();
    PyObject *capsule = PyCapsule_New(log, LOG_CAPSULE, free_log);
    if (!capsule)
        ig_log_free(log);
    return capsule;
}

static PyMethodDef functions[] = {{"task_new", task_new, METH_NOARGS, NULL},
                                  {"task_add_prompt", task_add_prompt, METH_VARARGS, NULL},
                                  {"task_add_result", task_add_result, METH_VARARGS, NULL},
                                  {"task_allow_tools", task_allow_tools, METH_VARARGS, NULL},
                                  {"encode_plain", encode_plain, METH_O, NULL},
                                  {"log_new", log_new, METH_NOARGS, NULL},
                                  {0}};

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "injguard._native", .m_size = -1,
                                 .m_methods = functions};

PyMODINIT_FUNC PyInit__native(void) {
    PyObject *module = PyModule_Create(&definition);
    if (!module)
        return NULL;
    error_class = PyErr_NewExceptionWithDoc(
        "injguard.Error", "A configuration, a database or a record cannot be used.", NULL, NULL);
    if (!error_class || PyModule_AddType(module, (PyTypeObject *)error_class) < 0 ||
        PyModule_AddType(module, &engine_type) < 0 ||
        PyModule_AddStringConstant(module, "VERSION", ig_version()) < 0)
        Py_CLEAR(module);
    return module;
}
