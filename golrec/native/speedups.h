/* What the parts of golrec's optional C module share.
 *
 * A function takes plain buffers, checks their sizes, and works with the GIL released. It keeps
 * nothing between calls, and a call is short, so that Python sees Ctrl-C at once.
 */
#define Py_LIMITED_API 0x030B0000
#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* Compiled for several instruction sets, of which the loader picks the best that the machine has. */
#if defined(__x86_64__) && defined(__GLIBC__) && defined(__has_attribute)
#if __has_attribute(target_clones)
#define VECTORIZED __attribute__((target_clones("avx2", "default")))
#endif
#endif
#ifndef VECTORIZED
#define VECTORIZED
#endif

/* Whether the buffer is exactly `count` aligned items of that size. If not, an error is set. */
bool holds(const Py_buffer *buffer, Py_ssize_t count, Py_ssize_t item_size);

/* Sets a ValueError unless the condition is true, and returns the condition. */
bool require(bool condition, const char *message);

/* Releases the buffers, and returns the number, or NULL if an error is set. */
PyObject *finish(Py_buffer *buffers, int count, Py_ssize_t number);

extern PyMethodDef tile_functions[], gif_functions[];
