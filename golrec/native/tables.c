/* Look-ups for rule files. The twins are in life/rules/lookup.py and life/engines/blocks.py. */
#include "speedups.h"

enum { CHUNK = 1024, MOST_INPUTS = 9, RECENT_BITS = 18, IN_USE = 1 << 16 };
#define MIXER 0x9E3779B97F4A7C15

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

/* Steps a 16x16 square four times, so that its middle ends up in its top left corner. Gives whether
 * any outcome was unknown. Whole rows suit vectors, so it reads two cells past the end. */
VECTORIZED static bool square_stepped(const List *list, uint8_t *square)
{
    const uint8_t *listed = list->listed;
    uint32_t codes[16 * 14];
    uint8_t found[16 * 14], lowest = 255;
    memset(found, 1, sizeof found); /* the ends of rows are not looked up, and count as known */
#pragma GCC unroll 4
    for (int side = 14; side >= 8; side -= 2) {
        find_codes(list, square, codes, 16 * side);
        for (int row = 0; row < 16 * side; row += 16)
            for (int column = 0; column < side; column++)
                found[row + column] = listed[codes[row + column]];
        for (int at = 0; at < 16 * side; at++)
            lowest = Py_MIN(lowest, found[at]), square[at] = (uint8_t)(found[at] - 1);
    }
    return !lowest;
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

/* middles(offsets, states, listed, quads, out): of each four 8x8 blocks, writes the one in their
 * middle four generations on. Gives 0, unless it stopped at an outcome that is not listed. */
static PyObject *middles(PyObject *module, PyObject *arguments)
{
    Py_buffer buffers[4], *quads = buffers + 2, *out = buffers + 3;
    int states, unknown = 0;
    List list;
    if (!PyArg_ParseTuple(arguments, "y*iy*y*w*", buffers, &states, buffers + 1, quads, out))
        return NULL;
    enum { REACH = 2 * 16 + 2 }; /* from a cell's first input to its last */
    Py_ssize_t count = out->len / 64;
    if (read_list(&list, buffers, states, buffers + 1, REACH) && holds(quads, count, 256)
        && holds(out, count, 64)) {
        const uint64_t *from = quads->buf;
        uint64_t *to = out->buf, square[33] = {0};
        Py_BEGIN_ALLOW_THREADS
        for (; count-- && !unknown; from += 32, to += 8) {
            for (int row = 0; row < 32; row++)
                square[(row & 16) + (row & 7) * 2 + (row >> 3 & 1)] = from[row];
            unknown = square_stepped(&list, (uint8_t *)square);
            for (int row = 0; row < 8; row++)
                to[row] = square[2 * row];
        }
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
            hash = (hash ^ hash >> 32 ^ item[word] ^ item[word] >> 29) * MIXER;
        uint32_t *slot; /* holds a number plus 1 */
        for (; *(slot = slots + (((hash >> 32) + tries) & mask)); tries++) {
            if (*slot > count || tries > mask)
                return -1;
            uint64_t differs = 0;
            for (int word = 0; word < words; word++)
                differs |= known[(*slot - 1) * (size_t)words + word] ^ item[word];
            if (!differs)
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
        count = numbered(slots->buf, size - 1, known->buf, count, items->buf, words, to, end);
        Py_END_ALLOW_THREADS
        require(count >= 0, "the hash table is full, or spoiled");
    }
    return finish(buffers, 4, count);
}

/* recall(blocks, width, recent, out, missed, keys): writes the outcome of each four blocks from
 * the table `recent`. Lists the places and keys of those that it lacks, and gives their count. */
static PyObject *recall(PyObject *module, PyObject *arguments)
{
    Py_buffer b[5];
    Py_ssize_t width, count = 0;
    if (!PyArg_ParseTuple(arguments, "y*ny*w*w*w*", b, &width, b + 1, b + 2, b + 3, b + 4))
        return NULL;
    Py_ssize_t size = b[2].len / 2;
    if (require(0 < width && width < b->len, "the width is wrong") && holds(b, size + width + 1, 2)
        && holds(b + 1, 1 << RECENT_BITS, 8) && holds(b + 2, size, 2) && holds(b + 3, size, 8)
        && holds(b + 4, size, 8)) {
        const uint16_t *blocks = b->buf;
        const uint64_t *recent = b[1].buf;
        uint16_t *out = b[2].buf;
        uint64_t *missed = b[3].buf, *keys = b[4].buf;
        Py_BEGIN_ALLOW_THREADS
        for (Py_ssize_t at = 0; at < size; at++) {
            uint32_t upper, lower;
            memcpy(&upper, blocks + at, 4), memcpy(&lower, blocks + at + width, 4);
            uint64_t key = (uint64_t)lower << 32 | upper, hash = key * MIXER;
            uint64_t entry = recent[hash >> (64 - RECENT_BITS)] ^ (hash << RECENT_BITS | IN_USE);
            out[at] = (uint16_t)entry;
            if (entry >= IN_USE)
                missed[count] = at, keys[count++] = key;
        }
        Py_END_ALLOW_THREADS
    }
    return finish(b, 5, count);
}

PyMethodDef table_functions[] = {{"look_up", look_up, METH_VARARGS},
                                 {"middles", middles, METH_VARARGS},
                                 {"number", number, METH_VARARGS},
                                 {"recall", recall, METH_VARARGS},
                                 {NULL}};
