/* Larger than Life in a square neighbourhood. life/rules/larger_than_life.py has the twin.
 *
 * Each column has a running sum of the live cells within range of the present row. So a row is
 * done while it lies in the cache, in a few passes that the compiler turns into vectors.
 */
#include "speedups.h"

enum { MOST_RANGE = 127 }; /* so that a count fits 16 bits */
enum { LANES = 32 };       /* passes run on to a multiple of this, which spares them a slow end */

/* The counts, with the cell itself, at which a cell in this state is alive next. */
typedef struct {
    uint16_t state, first, length;
} Span;

typedef struct {
    const Span *spans;
    Py_ssize_t span_count;
    int reach, states;
} Rule;

INLINE void add(uint16_t *restrict sums, const uint16_t *a, const uint16_t *b, Py_ssize_t count)
{
    for (Py_ssize_t at = 0; at < ((count + LANES - 1) & -LANES); at++)
        sums[at] = a[at] + b[at];
}

/* Returns the sums of `length` columns from each on, from the sums of half as many, in `rows`. */
INLINE const uint16_t *sum_columns(const uint16_t *columns, Py_ssize_t width, int length,
                                   uint16_t *rows, Py_ssize_t stride)
{
    const uint16_t *sums = columns;
    int bit = 0, turn = 0;
    while (length >> (bit + 1))
        bit++;
    while (bit--) {
        int half = length >> (bit + 1);
        add(rows + turn * stride, sums, sums + half, width);
        sums = rows + turn * stride, turn = !turn;
        if (length >> bit & 1) {
            add(rows + turn * stride, sums, columns + 2 * half, width);
            sums = rows + turn * stride, turn = !turn;
        }
    }
    return sums;
}

/* `rows` is three blank rows, `stride` apart. Cells within range of an edge are not written. */
VECTORIZED static void step_rows(Rule rule, const uint8_t *restrict grid, Py_ssize_t width,
                                 Py_ssize_t height, uint16_t *rows, Py_ssize_t stride,
                                 uint8_t *restrict out)
{
    const int side = 2 * rule.reach + 1;
    const uint8_t last_state = (uint8_t)(rule.states - 1);
    for (Py_ssize_t y = 0; y < height; y++) {
        const uint8_t *entering = grid + y * width;
        for (Py_ssize_t x = 0; x < width; x++)
            rows[x] += entering[x] == 1;
        if (y + 1 < side)
            continue;
        const uint16_t *counts = sum_columns(rows, width, side, rows + stride, stride);
        const uint8_t *cells = entering - rule.reach * (width - 1);
        uint8_t *next = out + (cells - grid);
        for (Py_ssize_t x = 0; x <= width - side; x++)
            next[x] = cells[x] && cells[x] < last_state ? cells[x] + 1 : 0;
        for (Py_ssize_t each = 0; each < rule.span_count; each++) {
            const Span span = rule.spans[each];
            for (Py_ssize_t x = 0; x <= width - side; x++) {
                bool is_in_span = (uint16_t)(counts[x] - span.first) < span.length;
                next[x] = is_in_span & (cells[x] == (uint8_t)span.state) ? 1 : next[x];
            }
        }
        const uint8_t *leaving = entering - (side - 1) * width;
        for (Py_ssize_t x = 0; x < width; x++)
            rows[x] -= leaving[x] == 1;
    }
}

/* step_squares(grid, width, reach, states, spans, out) */
static PyObject *step_squares(PyObject *module, PyObject *arguments)
{
    Py_buffer b[3];
    Py_ssize_t width;
    Rule rule;
    if (!PyArg_ParseTuple(arguments, "y*niiy*w*", b, &width, &rule.reach, &rule.states, b + 1,
                          b + 2))
        return NULL;
    rule.spans = b[1].buf, rule.span_count = b[1].len / sizeof(Span);
    bool is_in_range = 0 < rule.reach && rule.reach <= MOST_RANGE && 0 < rule.states
                       && 2 * rule.reach < width && width <= b->len;
    if (require(is_in_range, "a size is wrong") && holds(b + 1, rule.span_count, sizeof(Span))
        && holds(b + 2, b->len, 1)) {
        Py_ssize_t stride = (width + 2 * MOST_RANGE + 2 * LANES) & -LANES;
        uint16_t *rows = calloc(3 * stride, sizeof *rows);
        if (rows) {
            Py_BEGIN_ALLOW_THREADS
            step_rows(rule, b->buf, width, b->len / width, rows, stride, b[2].buf);
            Py_END_ALLOW_THREADS
        } else
            PyErr_NoMemory();
        free(rows);
    }
    return finish(b, 3, 0);
}

PyMethodDef sum_functions[] = {{"step_squares", step_squares, METH_VARARGS}, {NULL}};
