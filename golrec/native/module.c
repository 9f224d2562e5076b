/* The module itself, and the checks of its arguments. */
#include "speedups.h"

bool require(bool condition, const char *message)
{
    if (!condition)
        PyErr_SetString(PyExc_ValueError, message);
    return condition;
}

bool holds(const Py_buffer *buffer, Py_ssize_t count, Py_ssize_t item_size)
{
    Py_ssize_t alignment = Py_MIN(item_size & -item_size, 8);
    return require(buffer->len % item_size == 0 && buffer->len / item_size == count,
                   "a buffer has the wrong size")
           && require(!count || (uintptr_t)buffer->buf % alignment == 0, "a buffer is not aligned");
}

PyObject *finish(Py_buffer *buffers, int count, Py_ssize_t number)
{
    while (count--)
        PyBuffer_Release(&buffers[count]);
    return PyErr_Occurred() ? NULL : PyLong_FromSsize_t(number);
}

static struct PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "_speedups"};

PyMODINIT_FUNC PyInit__speedups(void)
{
    PyMethodDef *parts[] = {tile_functions, core_functions, table_functions, gif_functions,
                            quadtree_functions, pixel_functions, sum_functions, NULL};
    PyObject *module = PyModule_Create(&definition);
    for (PyMethodDef **part = parts; module && *part; part++)
        if (PyModule_AddFunctions(module, *part) < 0)
            Py_CLEAR(module);
    PyObject *type = module ? PyType_FromSpec(&node_table_type) : NULL;
    if (!type || PyModule_AddObjectRef(module, "NodeTable", type) < 0)
        Py_CLEAR(module);
    Py_XDECREF(type);
    return module;
}
