/* Look-ups for rule files. life/rules/lookup.py has the twins. */
#include "speedups.h"

enum { CHUNK = 1024 };

bool read_steps(Diagram *diagram, const Py_buffer *steps, int64_t reach)
{
    Py_ssize_t inputs = steps->len / 8;
    bool sound = holds(steps, inputs, 8) && 0 < inputs && inputs <= MOST_INPUTS;
    for (diagram->inputs = 0; sound && diagram->inputs < inputs; diagram->inputs++) {
        int64_t step = diagram->steps[diagram->inputs] = ((int64_t *)steps->buf)[diagram->inputs];
        sound = 0 <= step && step <= reach;
    }
    return require(sound, "a buffer has the wrong size");
}

bool read_edges(Diagram *diagram, const Py_buffer *edges)
{
    Py_ssize_t count = edges->len / 4;
    diagram->edges = edges->buf, diagram->last_edge = (uint32_t)count - 1;
    return holds(edges, count, 4) && require(count && !(count & (count - 1)), "a size is wrong");
}

/* A rule's outcomes plus 1, or 0 if unknown. The states at `steps` from a cell, each times its
 * weight, add up to its place there. That is done in halves, the first of them times `scale`:
 * in a list of up to 16 million each half fits in 16 bits, which multiply twice as fast. */
typedef struct {
    const uint8_t *listed;
    uint32_t last, scale;
    uint16_t weights[MOST_INPUTS];
    int64_t steps[MOST_INPUTS];
} List;

static bool read_list(List *list, Py_buffer *offsets, int states, Py_buffer *listed, int64_t reach)
{
    Py_ssize_t inputs = offsets->len / 8;
    bool sound = holds(offsets, inputs, 8) && 0 < inputs && inputs <= MOST_INPUTS
                 && 0 < listed->len && listed->len <= INT32_MAX;
    *list = (List){listed->buf, (uint32_t)listed->len - 1};
    for (uint32_t weight = 1, left = inputs; sound && left--; weight *= states) {
        int place = left < inputs / 2 ? left : left + MOST_INPUTS - inputs;
        int64_t step = list->steps[place] = ((int64_t *)offsets->buf)[left];
        if (left + 1 == inputs / 2)
            list->scale = weight, weight = 1;
        list->weights[place] = (uint16_t)weight, sound = 0 <= step && step <= reach;
    }
    return require(sound, "a buffer has the wrong size");
}

/* Writes each cell's place in the list. */
INLINE void find_codes(const List *list, const uint8_t *cells, uint32_t *restrict codes, int count)
{
    const int64_t *steps = list->steps;
    for (int at = 0; at < count; at++) {
        uint16_t halves[2] = {0};
        for (int input = 0; input < MOST_INPUTS; input++) /* a fixed count is vectorised */
            halves[input >= MOST_INPUTS / 2] += list->weights[input] * cells[steps[input] + at];
        codes[at] = Py_MIN(halves[0] * list->scale + halves[1], list->last);
    }
}

/* Steps at most CHUNK cells. Gives whether any outcome was unknown. */
VECTORIZED static bool stepped(const List *list, const uint8_t *cells, uint8_t *out, int count)
{
    const uint8_t *listed = list->listed;
    uint32_t codes[CHUNK];
    find_codes(list, cells, codes, count);
    for (int at = 0; at < count; at++)
        out[at] = (uint8_t)(listed[codes[at]] - 1);
    return memchr(out, 255, count) != NULL;
}

/* look_up(offsets, states, listed, cells, out): the states at the offsets from each cell are the
 * digits of a place in `listed`. Writes what is there, less 1. Gives 0 if none was 0. */
static PyObject *look_up(PyObject *module, PyObject *arguments)
{
    Py_buffer buffers[4], *cells = buffers + 2, *out = buffers + 3;
    int states, unknown = 0;
    List list;
    if (!PyArg_ParseTuple(arguments, "y*iy*y*w*", buffers, &states, buffers + 1, cells, out))
        return NULL;
    if (read_list(&list, buffers, states, buffers + 1, cells->len - out->len)) {
        Py_BEGIN_ALLOW_THREADS
        for (Py_ssize_t at = 0; at < out->len; at += CHUNK)
            unknown |= stepped(&list, (uint8_t *)cells->buf + at, (uint8_t *)out->buf + at,
                               (int)Py_MIN(CHUNK, out->len - at));
        Py_END_ALLOW_THREADS
    }
    return finish(buffers, 4, unknown);
}

/* follow(offsets, edges, cells, out, missed): writes the outcome of the states at the offsets from
 * each cell. Lists the cells whose outcome is not known yet, and gives their count. */
static PyObject *follow(PyObject *module, PyObject *arguments)
{
    enum { RUN = 8 };
    Py_buffer b[5];
    Py_ssize_t count = 0;
    Diagram diagram;
    if (!PyArg_ParseTuple(arguments, "y*y*y*w*w*", b, b + 1, b + 2, b + 3, b + 4))
        return NULL;
    Py_ssize_t size = b[3].len;
    if (read_steps(&diagram, b, b[2].len - size) && read_edges(&diagram, b + 1)
        && holds(b + 4, size, 8)) {
        const uint8_t *cells = b[2].buf;
        uint8_t *out = b[3].buf;
        int64_t *missed = b[4].buf;
        Py_BEGIN_ALLOW_THREADS
        for (Py_ssize_t first = 0; first < size; first += RUN) {
            uint32_t nodes[RUN];
            int run = (int)Py_MIN(RUN, size - first);
            if (run == RUN) /* a fixed count is unrolled */
                walk(&diagram, cells + first, nodes, RUN);
            else
                walk(&diagram, cells + first, nodes, run);
            for (int at = 0; at < run; at++) {
                out[first + at] = (uint8_t)(nodes[at] - 1);
                if (!nodes[at])
                    missed[count++] = first + at;
            }
        }
        Py_END_ALLOW_THREADS
    }
    return finish(b, 5, count);
}

PyMethodDef table_functions[] = {
    {"look_up", look_up, METH_VARARGS}, {"follow", follow, METH_VARARGS}, {NULL}};
