/* A GIF's pixels: hiding those that did not change, and LZW. The twins are in exporters/.
 *
 * The coder steps by runs of one colour. It knows a string as a stem (the code of all before its
 * last run), that run's colour, and its length. Length 0 stands for the longest such run so far.
 */
#include "speedups.h"

enum { CODES = 4096, SLOT_BITS = 14, SLOTS = 1 << SLOT_BITS, SUB_BLOCK = 255 };

typedef struct {
    uint32_t key; /* 0 if the slot is free */
    uint16_t code, length;
} Slot;

typedef struct {
    Slot slots[SLOTS]; /* a code fills two at most */
    unsigned clear, next, width, held, held_bits;
    size_t size;
    uint8_t out[];
} Coder;

/* Eight bytes, the first lowest. Compilers make one load of it. */
static inline uint64_t word_at(const uint8_t *p)
{
    uint32_t low = p[0] | p[1] << 8 | p[2] << 16 | (uint32_t)p[3] << 24;
    uint32_t high = p[4] | p[5] << 8 | p[6] << 16 | (uint32_t)p[7] << 24;
    return (uint64_t)high << 32 | low;
}

/* How many bytes are the same from the start, up to `count`. */
static inline size_t agreeing(const uint8_t *a, const uint8_t *b, size_t count)
{
    const uint64_t ones = 0x0101010101010101;
    size_t at = 0;
    for (uint64_t apart; at + 8 <= count; at += 8)
        if ((apart = word_at(a + at) ^ word_at(b + at))) /* count its low bytes that are 0 */
            return at + (((~apart & (apart - 1)) >> 7 & ones) * ones >> 56);
    while (at < count && a[at] == b[at])
        at++;
    return at;
}

static inline size_t run_length(const uint8_t *pixels, size_t count)
{
    return 1 + agreeing(pixels, pixels + 1, count - 1);
}

static inline uint32_t key_of(unsigned stem, unsigned color, unsigned length)
{
    return ~(stem << 20 | color << 12 | length);
}

/* The key's slot, or the free one where it belongs. */
static inline Slot *find(Coder *coder, uint32_t key)
{
    uint32_t at = key * 0x9E3779B1u >> (32 - SLOT_BITS);
    while (coder->slots[at].key != key && coder->slots[at].key)
        at = (at + 1) % SLOTS;
    return &coder->slots[at];
}

static inline void define(Coder *coder, unsigned stem, unsigned color, unsigned length, unsigned code)
{
    uint32_t exact = key_of(stem, color, length), longest = key_of(stem, color, 0);
    *find(coder, exact) = (Slot){exact, code, length};
    *find(coder, longest) = (Slot){longest, code, length};
}

static inline void put(Coder *coder, unsigned code, unsigned width)
{
    coder->held |= code << coder->held_bits;
    for (coder->held_bits += width; coder->held_bits >= 8; coder->held_bits -= 8) {
        if (coder->size % (SUB_BLOCK + 1) == 0)
            coder->out[coder->size++] = SUB_BLOCK;
        coder->out[coder->size++] = (uint8_t)coder->held;
        coder->held >>= 8;
    }
}

/* The clear code also serves as the empty stem. */
static void clear(Coder *coder, unsigned bits)
{
    put(coder, coder->clear, coder->width);
    memset(coder->slots, 0, sizeof coder->slots);
    for (unsigned color = 0; color < coder->clear; color++)
        define(coder, coder->clear, color, 1, color);
    coder->next = coder->clear + 2, coder->width = bits + 1;
}

/* Returns false at a pixel that does not fit in the bits. */
static bool encode(Coder *coder, const uint8_t *pixels, size_t count, unsigned bits, bool clears)
{
    unsigned stem = coder->clear = 1u << bits;
    coder->width = bits + 1, coder->size = coder->held = coder->held_bits = 0;
    clear(coder, bits);
    for (size_t at = 0; at < count;) {
        unsigned color = pixels[at];
        size_t run = run_length(pixels + at, count - at);
        if (color >= coder->clear)
            return false;
        at += run;
        Slot *whole;
        while (run >= CODES || !(whole = find(coder, key_of(stem, color, (unsigned)run)))->key) {
            Slot longest = *find(coder, key_of(stem, color, 0));
            put(coder, longest.length ? longest.code : stem, coder->width);
            if (coder->next < CODES) {
                coder->width += coder->next >> coder->width;
                define(coder, stem, color, longest.length + 1, coder->next++);
            } else if (clears)
                clear(coder, bits);
            run -= longest.length, stem = coder->clear;
        }
        stem = whole->code;
    }
    put(coder, stem, coder->width);
    put(coder, coder->clear + 1, coder->width);
    put(coder, 0, 7);
    coder->out[(coder->size - 1) & ~(size_t)SUB_BLOCK] = (uint8_t)(coder->size - 1);
    return true;
}

static PyObject *lzw(PyObject *module, PyObject *arguments)
{
    Py_buffer pixels;
    int bits, clears, fits;
    Coder *coder = NULL;
    PyObject *coded = NULL;
    if (!PyArg_ParseTuple(arguments, "y*ip", &pixels, &bits, &clears))
        return NULL;
    if (require(bits >= 2 && bits <= 8, "the code size must be 2 to 8")
        && require(pixels.len > 0 && pixels.len < PY_SSIZE_T_MAX / 4, "a buffer has the wrong size")
        /* A pixel takes 12 bits at most, and clear codes and sub-blocks add under 1%. */
        && ((coder = malloc(sizeof *coder + 2 * pixels.len + 16)) || PyErr_NoMemory())) {
        Py_BEGIN_ALLOW_THREADS
        fits = encode(coder, pixels.buf, pixels.len, bits, clears);
        Py_END_ALLOW_THREADS
        if (require(fits, "a pixel does not fit in the code size"))
            coded = PyBytes_FromStringAndSize((char *)coder->out, coder->size);
    }
    free(coder);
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

VECTORIZED static int mark_differences(const uint8_t *a, const uint8_t *b, int count,
                                           uint8_t *restrict marks)
{
    int differing = 0;
    for (int at = 0; at < count; at++) {
        marks[at] |= a[at] ^ b[at];
        differing += a[at] != b[at];
    }
    return differing;
}

/* Within a box of two pictures: how many pixels differ, and their left, top, right and bottom. */
static PyObject *compare(PyObject *module, PyObject *arguments)
{
    Py_buffer buffers[2];
    int rows, columns, x, y, width, height, left = 0, top = 0, bottom = 0;
    long long count = 0;
    uint8_t *marks = NULL;
    if (!PyArg_ParseTuple(arguments, "y*y*(ii)(iiii)", buffers, buffers + 1, &rows, &columns, &x, &y,
                          &width, &height))
        return NULL;
    if (require((rows | columns | x | y | width | height) >= 0 && width <= columns - x
                && height <= rows - y, "the box is not within the picture")
        && require((int64_t)rows * columns == buffers[0].len, "a buffer has the wrong size")
        && holds(buffers + 1, buffers[0].len, 1)
        && ((marks = calloc(width + 1u, 1)) || PyErr_NoMemory())) {
        Py_BEGIN_ALLOW_THREADS
        for (int row = y; row < y + height; row++) {
            size_t at = (size_t)row * columns + x;
            const uint8_t *a = buffers[0].buf, *b = buffers[1].buf;
            if (memcmp(a + at, b + at, width)) {
                top = count ? top : row, bottom = row + 1;
                count += mark_differences(a + at, b + at, width, marks);
            }
        }
        while (count && !marks[left])
            left++;
        while (count && !marks[width - 1])
            width--;
        Py_END_ALLOW_THREADS
    }
    free(marks);
    PyBuffer_Release(buffers), PyBuffer_Release(buffers + 1);
    return PyErr_Occurred() ? NULL : Py_BuildValue("Liiii", count, x + left, top, x + width, bottom);
}

PyMethodDef gif_functions[] = {{"lzw", lzw, METH_VARARGS}, {"hide", hide, METH_VARARGS},
                               {"compare", compare, METH_VARARGS}, {NULL}};
