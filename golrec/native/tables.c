/* Look-ups for rule files. The twins are in life/rules/lookup.py and life/engines/blocks.py. */
#include "speedups.h"

enum { CHUNK = 1024, MOST_INPUTS = 9 };

VECTORIZED static Py_ssize_t listed_outcomes(const uint8_t *cells, const int64_t *offsets,
                                             int inputs, uint32_t states,
                                             const uint8_t *listed, uint32_t last,
                                             uint8_t *restrict out, Py_ssize_t count)
{
    uint32_t weights[MOST_INPUTS] = {0}, codes[CHUNK];
    int64_t steps[MOST_INPUTS] = {0};
    for (uint32_t weight = 1; inputs--; weight *= states)
        weights[inputs] = weight, steps[inputs] = offsets[inputs];
    Py_ssize_t unknown = 0;
    for (Py_ssize_t first = 0; first < count; first += CHUNK, cells += CHUNK, out += CHUNK) {
        Py_ssize_t size = Py_MIN(CHUNK, count - first);
        for (Py_ssize_t at = 0; at < size; at++) {
            uint32_t code = 0;
            for (int input = 0; input < MOST_INPUTS; input++) /* a fixed count is vectorised */
                code += weights[input] * cells[steps[input] + at];
            codes[at] = Py_MIN(code, last);
        }
        for (Py_ssize_t at = 0; at < size; at++)
            out[at] = (uint8_t)(listed[codes[at]] - 1);
        unknown += memchr(out, 255, size) != NULL;
    }
    return unknown;
}

/* look_up(cells, offsets, states, listed, out): the states at the offsets from each cell are the
 * digits of a place in `listed`. Writes what is there, less 1. Gives 0 if none was 0. */
static PyObject *look_up(PyObject *module, PyObject *arguments)
{
    Py_buffer buffers[4];
    Py_buffer *cells = buffers, *offsets = cells + 1, *listed = cells + 2, *out = cells + 3;
    int states;
    if (!PyArg_ParseTuple(arguments, "y*y*iy*w*", cells, offsets, &states, listed, out))
        return NULL;
    Py_ssize_t inputs = offsets->len / 8, unknown = 0;
    bool sound = holds(offsets, inputs, 8) && 0 < inputs && inputs <= MOST_INPUTS
                 && 0 < listed->len && listed->len <= INT32_MAX;
    const int64_t *steps = offsets->buf;
    for (int input = 0; sound && input < inputs; input++)
        sound = 0 <= steps[input] && steps[input] <= cells->len - out->len;
    if (require(sound, "a buffer has the wrong size")) {
        Py_BEGIN_ALLOW_THREADS
        unknown = listed_outcomes(cells->buf, steps, (int)inputs, states, listed->buf,
                                  (uint32_t)listed->len - 1, out->buf, out->len);
        Py_END_ALLOW_THREADS
    }
    return finish(buffers, 4, unknown);
}

/* Gives the new count of known items, or -1 if `slots` is full or is not of these items. */
INLINE Py_ssize_t numbered(uint32_t *slots, uint64_t mask, uint64_t *known, Py_ssize_t count,
                           const uint64_t *item, int words, int64_t *out, int64_t *end)
{
    for (; out < end; item += words) {
        uint64_t hash = 0, tries = 0;
        for (int word = 0; word < words; word++)
            hash = (hash ^ hash >> 32 ^ item[word] ^ item[word] >> 29) * 0x9E3779B97F4A7C15;
        uint32_t *slot; /* holds a number plus 1 */
        for (; *(slot = slots + (((hash >> 32) + tries) & mask)); tries++) {
            if (*slot > count || tries > mask)
                return -1;
            if (!memcmp(known + (*slot - 1) * (size_t)words, item, words * 8))
                break;
        }
        if (!*slot) {
            memmove(known + count * words, item, words * 8);
            *slot = (uint32_t)++count;
        }
        *out++ = *slot - 1;
    }
    return count;
}

/* number(slots, known, count, items, words, out): writes each item's place in `known`, whose first
 * `count` items are in the hash table `slots`. New items are added. Gives the new count. */
static PyObject *number(PyObject *module, PyObject *arguments)
{
    Py_buffer buffers[4];
    Py_buffer *slots = buffers, *known = slots + 1, *items = slots + 2, *out = slots + 3;
    Py_ssize_t count;
    int words;
    if (!PyArg_ParseTuple(arguments, "w*w*ny*iw*", slots, known, &count, items, &words, out))
        return NULL;
    Py_ssize_t size = slots->len / 4, added = out->len / 8;
    if (require(0 < words && words <= 64 && 0 < size && !(size & (size - 1)), "a size is wrong")
        && holds(slots, size, 4) && holds(out, added, 8) && holds(items, added, words * 8)
        && holds(known, known->len / (words * 8), words * 8)
        && require(0 <= count && count <= known->len / (words * 8) - added, "there is no room")) {
        int64_t *to = out->buf, *end = to + added;
        Py_BEGIN_ALLOW_THREADS
        if (words == 1) /* most of the work, so it gets code of its own */
            count = numbered(slots->buf, size - 1, known->buf, count, items->buf, 1, to, end);
        else
            count = numbered(slots->buf, size - 1, known->buf, count, items->buf, words, to, end);
        Py_END_ALLOW_THREADS
        require(count >= 0, "the hash table is full, or spoiled");
    }
    return finish(buffers, 4, count);
}

PyMethodDef table_functions[] = {
    {"look_up", look_up, METH_VARARGS}, {"number", number, METH_VARARGS}, {NULL}};
