/* A GIF's pixels: LZW, hiding what did not change, and finding what did.
 * The twins are in exporters/gif_compression.py and render/pixels/raster.py.
 *
 * The coder steps by runs of one colour. A string is known by its stem, which is the code of all
 * before its last run, and by that run's colour and length. The clear code is also the empty stem.
 */
#include "speedups.h"

enum { CODES = 4096, LEAST_ROOM = 8, SUB_BLOCK = 255 };

typedef struct {
    uint16_t first, length; /* in the pool: the codes of runs of length 1, 2 and on */
} Chain;

typedef struct {
    uint16_t pool[CODES * LEAST_ROOM]; /* a chain moves to twice the room when it is full */
    Chain chains[];                    /* [stem][colour] */
} Table;

/* How many bytes are the same from the start, up to `count`. */
INLINE size_t agreeing(const uint8_t *a, const uint8_t *b, size_t count)
{
    const uint64_t ones = 0x0101010101010101;
    size_t at = 0;
    for (uint64_t x, y; at + 8 <= count; at += 8) {
        memcpy(&x, a + at, 8), memcpy(&y, b + at, 8);
        if (x ^= y) /* count its low bytes that are 0 */
            return at + (((~x & (x - 1)) >> 7 & ones) * ones >> 56);
    }
    while (at < count && a[at] == b[at])
        at++;
    return at;
}

INLINE size_t run_length(const uint8_t *pixels, size_t count)
{
    return 1 + agreeing(pixels, pixels + 1, count - 1);
}

/* Gives a code to a run that is one longer than the chain's longest. */
INLINE void lengthen(Table *table, Chain *chain, unsigned code, unsigned bits, unsigned *pooled)
{
    unsigned length = chain->length++;
    if (length >= LEAST_ROOM && !(length & (length - 1))) {
        memcpy(table->pool + *pooled, table->pool + chain->first, length * sizeof *table->pool);
        chain->first = *pooled, *pooled += 2 * length;
    }
    chain->first = length ? chain->first : *pooled, *pooled += length ? 0 : LEAST_ROOM;
    table->pool[chain->first + length] = code;
    for (unsigned color = 0; color < 1u << bits; color += 4)
        memset(&table->chains[code << bits | color], 0, 4 * sizeof(Chain));
}

/* Returns the number of bits that have been written. */
INLINE size_t put(uint8_t *out, size_t written, unsigned code, unsigned width)
{
    uint32_t word = out[written / 8] | code << written % 8;
    memcpy(out + written / 8, &word, sizeof word);
    return written + width;
}

/* Returns the number of bytes, or 0 if a pixel does not fit in the bits. */
static size_t encode(const uint8_t *pixels, size_t count, unsigned bits, Table *table, uint8_t *out)
{
    const unsigned clear = 1u << bits;
    unsigned stem = clear, width = bits + 1, next = 0, pooled = 0; /* `next` is 0 before a clear */
    size_t written = out[0] = 0;
    for (size_t at = 0, run = 0, color = 0; run || at < count;) {
        if (!next) {
            written = put(out, written, clear, width);
            memset(&table->chains[clear << bits], 0, clear * sizeof(Chain));
            for (pooled = 0; next < clear; next++)
                lengthen(table, &table->chains[clear << bits | next], next, bits, &pooled);
            next = clear + 2, width = bits + 1;
        }
        if (!run) {
            if ((color = pixels[at]) >= clear)
                return 0;
            at += run = run_length(pixels + at, count - at);
        }
        Chain *chain = &table->chains[stem << bits | color];
        if (run <= chain->length) {
            stem = table->pool[chain->first + run - 1], run = 0;
            continue;
        }
        unsigned longest = chain->length ? table->pool[chain->first + chain->length - 1] : stem;
        written = put(out, written, longest, width);
        run -= chain->length, stem = clear;
        if (next < CODES) {
            width += next >> width;
            lengthen(table, chain, next++, bits, &pooled);
        } else
            next = 0; /* the format lets a full table stay in use, but some decoders stop at that */
    }
    return (put(out, put(out, written, stem, width), clear + 1, width) + 7) / 8;
}

static PyObject *in_sub_blocks(const uint8_t *data, size_t size)
{
    PyObject *blocks = PyBytes_FromStringAndSize(NULL, size + (size + SUB_BLOCK - 1) / SUB_BLOCK);
    for (uint8_t *out = blocks ? (uint8_t *)PyBytes_AsString(blocks) : NULL; out && size;) {
        size_t length = *out++ = size < SUB_BLOCK ? size : SUB_BLOCK;
        memcpy(out, data, length);
        out += length, data += length, size -= length;
    }
    return blocks;
}

static PyObject *lzw(PyObject *module, PyObject *arguments)
{
    Py_buffer pixels;
    int bits;
    PyObject *coded = NULL;
    if (!PyArg_ParseTuple(arguments, "y*i", &pixels, &bits))
        return NULL;
    if (require(bits >= 2 && bits <= 8, "the code size must be 2 to 8")
        && require(pixels.len > 0 && pixels.len < PY_SSIZE_T_MAX / 8,
                   "a buffer has the wrong size")) {
        Table *table = malloc(sizeof *table + (CODES << bits) * sizeof(Chain));
        uint8_t *out = malloc(2 * pixels.len + 16); /* a pixel takes 12 bits at most */
        if ((table && out) || PyErr_NoMemory()) {
            size_t size;
            Py_BEGIN_ALLOW_THREADS
            size = encode(pixels.buf, pixels.len, bits, table, out);
            Py_END_ALLOW_THREADS
            if (require(size, "a pixel does not fit in the code size"))
                coded = in_sub_blocks(out, size);
        }
        free(table), free(out);
    }
    PyBuffer_Release(&pixels);
    return coded;
}

/* Overwrites each unchanged stretch that holds at least so many runs. */
static PyObject *hide(PyObject *module, PyObject *arguments)
{
    Py_buffer buffers[2];
    unsigned char see_through, fewest_runs;
    if (!PyArg_ParseTuple(arguments, "w*y*bb", buffers, buffers + 1, &see_through, &fewest_runs))
        return NULL;
    if (holds(buffers + 1, buffers[0].len, 1)) {
        uint8_t *pixels = buffers[0].buf, *under = buffers[1].buf;
        Py_BEGIN_ALLOW_THREADS
        for (size_t at = 0, count = buffers[0].len; at < count; at++) {
            if (pixels[at] != under[at])
                continue;
            size_t same = agreeing(pixels + at, under + at, count - at), seen = 0;
            for (int runs = 1; runs < fewest_runs && seen < same; runs++)
                seen += run_length(pixels + at + seen, same - seen);
            if (seen < same)
                memset(pixels + at, see_through, same);
            at += same;
        }
        Py_END_ALLOW_THREADS
    }
    return finish(buffers, 2, 0);
}

/* Of two pictures of one shape: the smallest box that holds all that differs within a box. */
static PyObject *difference(PyObject *module, PyObject *arguments)
{
    Py_buffer buffers[2];
    int rows, columns, x, y, width, height, left = 0, right = 0, top = 0, bottom = 0;
    if (!PyArg_ParseTuple(arguments, "y*y*(ii)(iiii)", buffers, buffers + 1, &rows, &columns,
                          &x, &y, &width, &height))
        return NULL;
    if (require((rows | columns | x | y | width | height) >= 0 && width <= columns - x
                && height <= rows - y, "the box is not within the picture")
        && require((int64_t)rows * columns == buffers[0].len, "a buffer has the wrong size")
        && holds(buffers + 1, buffers[0].len, 1)) {
        Py_BEGIN_ALLOW_THREADS
        left = width;
        for (int row = y; row < y + height; row++) {
            const uint8_t *a = (uint8_t *)buffers[0].buf + (size_t)row * columns + x;
            const uint8_t *b = (uint8_t *)buffers[1].buf + (size_t)row * columns + x;
            if (!memcmp(a, b, width))
                continue;
            top = bottom ? top : row, bottom = row + 1;
            left = (int)agreeing(a, b, left);
            if (memcmp(a + right, b + right, width - right))
                for (right = width; right && a[right - 1] == b[right - 1];)
                    right--;
        }
        Py_END_ALLOW_THREADS
    }
    PyBuffer_Release(buffers), PyBuffer_Release(buffers + 1);
    if (PyErr_Occurred())
        return NULL;
    return Py_BuildValue("iiii", x + left, top, right - left, bottom - top);
}

PyMethodDef gif_functions[] = {{"lzw", lzw, METH_VARARGS}, {"hide", hide, METH_VARARGS},
                               {"difference", difference, METH_VARARGS}, {NULL}};
