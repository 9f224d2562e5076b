/* What the parts of golrec's optional C module share.
 *
 * A function takes plain buffers, checks their sizes, and works with the GIL released. It keeps
 * nothing between calls, and a call is short, so that Python sees Ctrl-C at once. Only HashLife's
 * table has a state, which the GIL guards.
 */
#define Py_LIMITED_API 0x030B0000
#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#if PY_BIG_ENDIAN
#error "Python's integers are read as words, lowest byte first"
#endif

/* Compiled for several instruction sets, of which the loader picks the machine's best. */
#if defined(__x86_64__) && defined(__GLIBC__) && defined(__has_attribute) && !defined(BASELINE_ONLY)
#if __has_attribute(target_clones)
#define VECTORIZED __attribute__((target_clones("avx2", "default")))
#define WIDELY_VECTORIZED __attribute__((target_clones("avx512f", "avx2", "default")))
#define INLINE static inline __attribute__((always_inline))
#endif
#endif
#ifndef VECTORIZED
#define VECTORIZED
#define WIDELY_VECTORIZED
#define INLINE static inline
#endif
#ifdef _MSC_VER
#define restrict __restrict
#endif

enum { SIDE = 64, CORE = 48, HALO = 8, MOST_LAYERS = 9 }; /* of a tile */
enum { LEAF_LEVEL = 5, LEAF = 1 << LEAF_LEVEL };          /* of a quadtree */

/* A hash in which each bit of the word affects all others, and no two words are alike. */
INLINE uint64_t mixed(uint64_t word)
{
    word = (word ^ word >> 32) * 0xD6E8FEB86659FD93;
    word = (word ^ word >> 32) * 0xD6E8FEB86659FD93;
    return word ^ word >> 32;
}

INLINE int count_bits(uint64_t word) /* compilers know this, and use the machine's instruction */
{
    word -= word >> 1 & 0x5555555555555555;
    word = (word & 0x3333333333333333) + (word >> 2 & 0x3333333333333333);
    return (int)(((word + (word >> 4)) & 0x0F0F0F0F0F0F0F0F) * 0x0101010101010101 >> 56);
}

/* Whether the buffer is exactly `count` aligned items of that size. If not, an error is set. */
bool holds(const Py_buffer *buffer, Py_ssize_t count, Py_ssize_t item_size);

/* Sets a ValueError unless the condition is true, and returns the condition. */
bool require(bool condition, const char *message);

#define are_layers(count) require(1 <= (count) && (count) <= MOST_LAYERS, "wrong number of layers")

/* Releases the buffers, and returns the number, or NULL if an error is set. */
PyObject *finish(Py_buffer *buffers, int count, Py_ssize_t number);

/* A two-state rule, ready to run one tile at a time. It is NULL after an error, and is freed. */
typedef struct Job Job;
Job *job_for_squares(const Py_buffer *program);
void step_square(Job *job, uint64_t *rows, int generations);

extern PyType_Spec node_table_type;
extern PyMethodDef tile_functions[], core_functions[], table_functions[], gif_functions[];
extern PyMethodDef quadtree_functions[], pixel_functions[];
