/* What the parts of the extension module share. */
#ifndef INJGUARD_BINDING_H
#define INJGUARD_BINDING_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "injguard.h"

#define TASK_CAPSULE "injguard.task"
#define LOG_CAPSULE "injguard.log"

extern PyTypeObject engine_type;

/* Points `text` at a str or a bytes-like object, and returns a new reference to an immutable object
 * that keeps it valid while the GIL is released. NULL with an exception otherwise. */
PyObject *hold_text(PyObject *object, ig_text *text);

/* The value as JSON in bytes, or None if it holds anything but what JSON itself has. */
PyObject *encode_plain(PyObject *module, PyObject *value);

/* Raises the exception for a failed call, and returns NULL. */
PyObject *raise_status(ig_status status, const char *message);

#endif
