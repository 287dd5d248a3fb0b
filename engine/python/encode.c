/* Writes plain Python values as JSON for the library's own parser, which is several times quicker
 * than the json module. That module still gets whatever is not plain. */
#include "binding.h"

#include "base/base.h"
#include "json/token.h"

#include <math.h>

/* Each returns false, perhaps with an exception set, for what it leaves to the json module. */
static bool add_value(ig_buffer *out, PyObject *value, int depth);

static bool add_str(ig_buffer *out, PyObject *value) {
    Py_ssize_t size;
    const char *data = PyUnicode_CheckExact(value) ? PyUnicode_AsUTF8AndSize(value, &size) : NULL;
    if (data)
        ig_json_add_raw_string(out, (ig_text){data, (size_t)size});
    return data != NULL;
}

static bool add_number(ig_buffer *out, PyObject *value) {
    PyObject *written = PyObject_Repr(value);
    const char *digits = written ? PyUnicode_AsUTF8(written) : NULL;
    if (digits)
        ig_buffer_add_string(out, digits);
    Py_XDECREF(written);
    return digits != NULL;
}

static bool add_dict(ig_buffer *out, PyObject *dict, int depth) {
    PyObject *key;
    PyObject *value;
    ig_buffer_add(out, "{", 1);
    for (Py_ssize_t at = 0, count = 0; PyDict_Next(dict, &at, &key, &value); count++) {
        ig_buffer_add(out, ",", count > 0);
        if (!add_str(out, key))
            return false;
        ig_buffer_add(out, ":", 1);
        if (!add_value(out, value, depth))
            return false;
    }
    ig_buffer_add(out, "}", 1);
    return true;
}

static bool add_items(ig_buffer *out, PyObject *items, int depth) {
    ig_buffer_add(out, "[", 1);
    for (Py_ssize_t i = 0; i < PySequence_Fast_GET_SIZE(items); i++) {
        ig_buffer_add(out, ",", i > 0);
        if (!add_value(out, PySequence_Fast_GET_ITEM(items, i), depth))
            return false;
    }
    ig_buffer_add(out, "]", 1);
    return true;
}

/* Only exact types, so no Python code runs that could change a container under way. */
static bool add_value(ig_buffer *out, PyObject *value, int depth) {
    if (depth > IG_MAX_EVENT_DEPTH)
        return false;
    if (PyDict_CheckExact(value))
        return add_dict(out, value, depth + 1);
    if (PyList_CheckExact(value) || PyTuple_CheckExact(value))
        return add_items(out, value, depth + 1);
    if (PyLong_CheckExact(value) ||
        (PyFloat_CheckExact(value) && isfinite(PyFloat_AS_DOUBLE(value))))
        return add_number(out, value);
    if (value == Py_None)
        ig_buffer_add_string(out, "null");
    else if (PyBool_Check(value))
        ig_buffer_add_string(out, value == Py_True ? "true" : "false");
    else
        return add_str(out, value);
    return true;
}

PyObject *encode_plain(PyObject *Py_UNUSED(module), PyObject *value) {
    ig_buffer out = {0};
    PyObject *result = Py_None;
    if (add_value(&out, value, 0)) {
        result = out.failed ? PyErr_NoMemory()
                            : PyBytes_FromStringAndSize(out.data, (Py_ssize_t)out.size);
    } else {
        PyErr_Clear();
        Py_INCREF(result);
    }
    ig_buffer_free(&out);
    return result;
}
