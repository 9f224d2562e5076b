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
enum { MOST_INPUTS = 9 };                                 /* of a rule's diagram */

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

/* What is known of a rule's decision diagram, as life/rules/lookup.py lays it out. */
typedef struct {
    const uint32_t *edges;
    uint32_t last_edge; /* one less than a power of two */
    int inputs;
    int64_t steps[MOST_INPUTS]; /* to each input, from the cell that is north-west of the middle */
} Diagram;
enum { ROOT = 256 };

/* These check and take one part each. No step may be longer than `reach`. */
bool read_steps(Diagram *diagram, const Py_buffer *steps, int64_t reach);
bool read_edges(Diagram *diagram, const Py_buffer *edges);

/* Writes the outcomes of a few cells in a row, plus 1; or 0 where an edge is not known yet. */
INLINE void walk(const Diagram *diagram, const uint8_t *cells, uint32_t *restrict nodes, int count)
{
    for (int at = 0; at < count; at++)
        nodes[at] = ROOT;
    for (int input = 0; input < diagram->inputs; input++) {
        const uint8_t *states = cells + diagram->steps[input];
        for (int at = 0; at < count; at++)
            nodes[at] = diagram->edges[(nodes[at] + states[at]) & diagram->last_edge];
    }
}

extern PyType_Spec node_table_type;
extern PyMethodDef tile_functions[], core_functions[], table_functions[], gif_functions[];
extern PyMethodDef quadtree_functions[], pixel_functions[], sum_functions[];
