/* Resampling dots to pixels, and finding their colours in a palette.
 *
 * render/pixels/squares.py and palette.py have the twins. The second explains packed colours.
 */
#include "speedups.h"

enum { SHARE_BITS = 6, WHOLE = 1 << SHARE_BITS, TAPS = 3, COLORS = 256, UNKNOWN = 255 };
static const uint64_t LANES = 1ULL << 42 | 1 << 21 | 1;

/* The dots that a row or column of pixels covers, and how much of each. */
typedef struct {
    int32_t dots[TAPS], weights[TAPS];
} Taps;

typedef struct {
    const uint8_t *dots;
    const Taps *across, *down;
    Py_ssize_t columns, width, height;
    uint64_t colors[COLORS], ground, line; /* the colours less that of index 0, the ground */
} Grid;

INLINE uint64_t unweighted(uint64_t sum, int bits)
{
    return (sum + (LANES << (bits - 1))) >> bits & 255 * LANES;
}

/* `sums` has room for a row of dots. Most dots are ground, and add nothing to it. */
VECTORIZED static void resample_rows(const Grid *grid, uint64_t *restrict sums, uint64_t share,
                                     uint64_t *restrict pixels)
{
    Py_ssize_t columns = grid->columns, width = grid->width;
    for (const Taps *down = grid->down; down < grid->down + grid->height; down++, pixels += width) {
        uint64_t body = 0;
        memset(sums, 0, columns * sizeof *sums);
        for (int tap = 0; tap < TAPS; tap++) {
            const uint8_t *row = grid->dots + down->dots[tap] * columns;
            uint64_t weight = down->weights[tap], eight;
            Py_ssize_t at = 0;
            for (; weight && at + 8 <= columns; at += 8)
                if (memcpy(&eight, row + at, 8), eight)
                    for (int each = 0; each < 8; each++)
                        sums[at + each] += weight * grid->colors[eight >> 8 * each & 255];
            for (; weight && at < columns; at++)
                sums[at] += weight * grid->colors[row[at]];
            body += weight;
        }
        uint64_t ground = body * (grid->ground - grid->line), line = WHOLE * WHOLE * grid->line;
        for (Py_ssize_t at = 0; at < columns; at++)
            sums[at] += ground;
        for (Py_ssize_t at = 0; at < width; at++) {
            uint64_t sum = line;
            for (int tap = 0; tap < TAPS; tap++)
                sum += grid->across[at].weights[tap] * sums[grid->across[at].dots[tap]];
            sum = unweighted(sum, 2 * SHARE_BITS);
            if (share < WHOLE)
                sum = unweighted(pixels[at] * (WHOLE - share) + sum * share, SHARE_BITS);
            pixels[at] = sum;
        }
    }
}

static bool are_within(const Py_buffer *axis, Py_ssize_t count, Py_ssize_t dots)
{
    bool sound = holds(axis, count, sizeof(Taps));
    for (Py_ssize_t at = 0; sound && at < count * TAPS; at++) {
        int32_t dot = ((const Taps *)axis->buf)[at / TAPS].dots[at % TAPS];
        sound = require(0 <= dot && dot < dots, "a dot does not exist");
    }
    return sound;
}

/* resample(dots, columns, colors, line, across, down, share, pixels) */
static PyObject *resample(PyObject *module, PyObject *arguments)
{
    Py_buffer b[5];
    Grid grid = {0};
    unsigned long long line, share;
    if (!PyArg_ParseTuple(arguments, "y*ny*Ky*y*Kw*", b, &grid.columns, b + 1, &line, b + 2, b + 3,
                          &share, b + 4))
        return NULL;
    Py_ssize_t count = Py_MIN(b[1].len / 8, COLORS);
    grid.dots = b[0].buf, grid.across = b[2].buf, grid.down = b[3].buf, grid.line = line;
    grid.width = b[2].len / sizeof(Taps), grid.height = b[3].len / sizeof(Taps);
    if (require(0 < grid.columns && grid.columns <= b[0].len && count && grid.width, "no dots")
        && holds(b + 1, count, 8) && holds(b + 4, grid.height, grid.width * 8)
        && are_within(b + 2, grid.width, grid.columns)
        && are_within(b + 3, grid.height, b[0].len / grid.columns)) {
        const uint64_t *colors = b[1].buf;
        uint64_t *sums = calloc(grid.columns, sizeof *sums);
        grid.ground = colors[0];
        while (count--)
            grid.colors[count] = colors[count] - grid.ground;
        if (sums) {
            Py_BEGIN_ALLOW_THREADS
            resample_rows(&grid, sums, share, b[4].buf);
            Py_END_ALLOW_THREADS
        } else
            PyErr_NoMemory();
        free(sums);
    }
    return finish(b, 5, 0);
}

/* look_up_colors(colors, table, pixels): returns how many the table does not know. */
static PyObject *look_up_colors(PyObject *module, PyObject *arguments)
{
    Py_buffer b[3];
    Py_ssize_t unknown = 0;
    if (!PyArg_ParseTuple(arguments, "y*y*w*", b, b + 1, b + 2))
        return NULL;
    if (holds(b, b[2].len, 8) && holds(b + 1, 1 << 21, 1)) {
        const uint64_t *colors = b[0].buf;
        const uint8_t *table = b[1].buf;
        uint8_t *restrict pixels = b[2].buf;
        Py_BEGIN_ALLOW_THREADS
        for (Py_ssize_t at = 0, count = b[2].len; at < count; at++) {
            uint64_t halves = colors[at] >> 1 & 127 * LANES;
            pixels[at] = table[(halves >> 28 | halves >> 14 | halves) & ((1 << 21) - 1)];
            unknown += pixels[at] == UNKNOWN;
        }
        Py_END_ALLOW_THREADS
    }
    return finish(b, 3, unknown);
}

PyMethodDef pixel_functions[] = {
    {"resample", resample, METH_VARARGS}, {"look_up_colors", look_up_colors, METH_VARARGS}, {NULL}};
