/* Reading the cores of tiles. In life/engines/, tiling.py has the layout and cores.py the twins. */
#include "speedups.h"

#define ROW_STEP ((int64_t)1 << 32)
#define FARTHEST ((int64_t)1 << 62)
#define CORE_BITS ((((uint64_t)1 << CORE) - 1) << HALO)

typedef struct {
    const int64_t *keys;
    const uint64_t *words;
    Py_ssize_t count, layers;
    long long left, top, right, bottom; /* cells outside these edges count as dead */
    void *out;
    Py_ssize_t room;                  /* the bytes of `out` */
    const Py_buffer *wanted;          /* the keys of the tiles that `with_halos` makes */
    long long x, y, across, zoom;     /* the dots that `paint` fills */
} Cores;

/* The cells of one core that are in any state but dead, and the corner of its tile. */
typedef struct {
    int64_t x, y;
    uint64_t rows[SIDE];
} Core;

INLINE int lowest_bit(uint64_t word) { return count_bits(~word & (word - 1)); }

INLINE uint64_t low_bits(int64_t count)
{
    return count <= 0 ? 0 : count >= SIDE ? ~(uint64_t)0 : ((uint64_t)1 << count) - 1;
}

INLINE void place(Core *core, int64_t key)
{
    int64_t row = (key + ROW_STEP / 2) >> 32;
    core->x = (key - row * ROW_STEP) * CORE - HALO, core->y = row * CORE - HALO;
}

INLINE uint64_t between(int64_t first, int64_t end) { return low_bits(end) & ~low_bits(first); }

INLINE void blank_other_rows(uint64_t *words, uint64_t rows)
{
    for (uint64_t others = ~rows; others; others &= others - 1)
        words[lowest_bit(others)] = 0;
}

INLINE const uint64_t *words_of(const Cores *cores, Py_ssize_t layer, Py_ssize_t tile)
{
    return cores->words + (layer * cores->count + tile) * SIDE;
}

/* False if the core lies wholly outside the edges. Its halo's rows are left undefined. */
INLINE bool load(Core *core, const Cores *cores, Py_ssize_t tile)
{
    place(core, cores->keys[tile]);
    uint64_t columns = between(cores->left - core->x, cores->right - core->x) & CORE_BITS;
    uint64_t rows = between(cores->top - core->y, cores->bottom - core->y) & CORE_BITS;
    if (!columns || !rows)
        return false;
    for (int row = HALO; row < HALO + CORE; row++)
        core->rows[row] = words_of(cores, 0, tile)[row] & columns;
    for (Py_ssize_t layer = 1; layer < cores->layers; layer++)
        for (int row = HALO; row < HALO + CORE; row++)
            core->rows[row] |= words_of(cores, layer, tile)[row] & columns;
    blank_other_rows(core->rows, rows | ~CORE_BITS);
    return true;
}

#define EACH_CORE(core, tile) \
    Core core;                \
    for (Py_ssize_t tile = 0; tile < cores->count; tile++) if (load(&core, cores, tile))

/* A bit for each row that is not blank. Going by these spares a branch for every row. */
INLINE uint64_t used_rows(const Core *core)
{
    uint64_t used = 0;
    for (uint64_t row = HALO; row < HALO + CORE; row++)
        used |= (uint64_t)(core->rows[row] != 0) << row;
    return used;
}

INLINE uint64_t used_columns(const Core *core, int first_row, int end_row)
{
    uint64_t used = 0;
    for (int row = first_row; row < end_row; row++)
        used |= core->rows[row];
    return used;
}

#define EACH_BIT(bit, word) \
    for (uint64_t bit##s_left = word, bit; bit = lowest_bit(bit##s_left), bit##s_left; \
         bit##s_left &= bit##s_left - 1)

INLINE uint8_t state_of(const Cores *cores, Py_ssize_t tile, uint64_t row, uint64_t column)
{
    int state = 1;
    for (Py_ssize_t layer = 1; layer < cores->layers; layer++)
        state += (int)(words_of(cores, layer, tile)[row] >> column & 1) << (layer - 1);
    return (uint8_t)state;
}

/* Each reader gives a number that is not negative, or -1 if `out` is too small. */

VECTORIZED static Py_ssize_t population(const Cores *cores)
{
    Py_ssize_t total = 0;
    EACH_CORE(core, tile)
        for (int row = HALO; row < HALO + CORE; row++)
            total += count_bits(core.rows[row]);
    return total;
}

VECTORIZED static Py_ssize_t fingerprint(const Cores *cores)
{
    uint64_t hash = 0;
    EACH_CORE(core, tile)
        if (used_columns(&core, HALO, HALO + CORE))
            for (Py_ssize_t layer = 0; layer < cores->layers; layer++) {
                hash = mixed(mixed(hash) ^ (uint64_t)cores->keys[tile]);
                for (uint64_t row = HALO; row < HALO + CORE; row++) /* its number fits the halo */
                    hash += mixed((words_of(cores, layer, tile)[row] & core.rows[row]) | row);
            }
    return (Py_ssize_t)(mixed(hash) & PY_SSIZE_T_MAX);
}

/* Writes the left, top, right and bottom edges of the cells. Gives 0 if there are none. */
VECTORIZED static Py_ssize_t bounds(const Cores *cores)
{
    int64_t edges[4] = {FARTHEST, FARTHEST, -FARTHEST, -FARTHEST};
    EACH_CORE(core, tile)
        for (int axis = 0; axis < 2; axis++) {
            int64_t corner = axis ? core.y : core.x;
            if (corner >= edges[axis] && corner + SIDE <= edges[2 + axis])
                continue;
            EACH_BIT(line, axis ? used_rows(&core) : used_columns(&core, HALO, HALO + CORE)) {
                edges[axis] = Py_MIN(edges[axis], corner + (int64_t)line);
                edges[2 + axis] = Py_MAX(edges[2 + axis], corner + (int64_t)line + 1);
            }
        }
    if (cores->room != sizeof edges)
        return -1;
    memcpy(cores->out, edges, sizeof edges);
    return edges[0] < edges[2];
}

/* Writes the x of all cells, then their y, then their states. */
VECTORIZED static Py_ssize_t unpack(const Cores *cores)
{
    Py_ssize_t most = cores->room / (2 * sizeof(int64_t) + 1), count = 0;
    int64_t *xs = cores->out, *ys = xs + most;
    uint8_t *states = (uint8_t *)(ys + most);
    EACH_CORE(core, tile)
        EACH_BIT(row, used_rows(&core))
            EACH_BIT(column, core.rows[row]) {
                if (count == most)
                    return -1;
                xs[count] = core.x + (int64_t)column, ys[count] = core.y + (int64_t)row;
                states[count++] = state_of(cores, tile, row, column);
            }
    return count;
}

/* With no `zoom`, writes each cell's state as a byte. Else adds up the cells of each dot. */
VECTORIZED static Py_ssize_t paint(const Cores *cores)
{
    int64_t zoom = cores->zoom ? cores->zoom : 1, dots = cores->room / (cores->zoom ? 4 : 1);
    uint8_t *states = cores->out;
    uint32_t *counts = cores->out;
    if (cores->left >= cores->right || cores->top >= cores->bottom)
        return 0;
    if (zoom < 1 || cores->x > cores->left || cores->y > cores->top
        || (cores->right - 1 - cores->x) / zoom >= cores->across
        || (cores->bottom - 1 - cores->y) / zoom >= dots / cores->across)
        return -1;
    EACH_CORE(core, tile)
        EACH_BIT(row, used_rows(&core)) {
            int64_t line = (core.y + (int64_t)row - cores->y) / zoom * cores->across;
            int64_t left = core.x - cores->x;
            if (!cores->zoom)
                EACH_BIT(column, core.rows[row])
                    states[line + left + column] = state_of(cores, tile, row, column);
            else
                for (uint64_t word = core.rows[row], within; word; word ^= within) {
                    int64_t dot = (left + lowest_bit(word)) / zoom;
                    within = word & low_bits(dot * zoom - left + zoom);
                    counts[line + dot] += count_bits(within);
                }
        }
    return 0;
}

INLINE int64_t step_towards(int way) { return (way / 3 - 1) * ROW_STEP + way % 3 - 1; }

/* Each of the nine ways gives keys in order, so merging them needs no sort. */
VECTORIZED static Py_ssize_t reached_keys(const Cores *cores)
{
    static const uint64_t edges[] = {0xFF << HALO, CORE_BITS, (uint64_t)0xFF << CORE};
    Py_ssize_t most = cores->count + 1, count = 0;
    if (cores->room / (18 * 8) < most)
        return -1;
    int64_t *keys = cores->out, *heads[9], *ends[9];
    for (int way = 0; way < 9; way++)
        heads[way] = ends[way] = keys + (9 + way) * most;
    EACH_CORE(core, tile) {
        uint64_t bands[] = {used_columns(&core, HALO, 2 * HALO),
                            used_columns(&core, HALO, HALO + CORE),
                            used_columns(&core, CORE, HALO + CORE)};
        for (int way = 0; way < 9; way++) {
            *ends[way] = cores->keys[tile] + step_towards(way);
            ends[way] += (bands[way / 3] & edges[way % 3]) != 0;
        }
    }
    for (int way = 0; way < 9; way++)
        *ends[way] = INT64_MAX;
    for (;;) {
        int64_t least = INT64_MAX;
        for (int way = 0; way < 9; way++)
            least = Py_MIN(least, *heads[way]);
        if (least == INT64_MAX)
            return count;
        keys[count++] = least;
        for (int way = 0; way < 9; way++)
            heads[way] += *heads[way] == least;
    }
}

VECTORIZED static Py_ssize_t with_halos(const Cores *cores)
{
    static const uint64_t blank[SIDE];
    const int64_t *wanted = cores->wanted->buf;
    Py_ssize_t count = cores->wanted->len / 8, next[3] = {0};
    if (cores->room / (SIDE * 8) / cores->layers != count)
        return -1;
    for (Py_ssize_t tile = 0; tile < count; tile++) {
        Py_ssize_t near[9];
        for (int way = 0; way < 9; way += 3) {
            int64_t west = wanted[tile] + step_towards(way);
            Py_ssize_t at = next[way / 3];
            while (at < cores->count && cores->keys[at] < west)
                at++;
            next[way / 3] = at;
            for (int across = 0; across < 3; across++) {
                bool exists = at < cores->count && cores->keys[at] == west + across;
                near[way + across] = exists ? at++ : -1;
            }
        }
        Core core;
        place(&core, wanted[tile]);
        uint64_t columns = between(cores->left - core.x, cores->right - core.x);
        for (Py_ssize_t layer = 0; layer < cores->layers; layer++) {
            const uint64_t *from[9];
            for (int way = 0; way < 9; way++)
                from[way] = near[way] < 0 ? blank : words_of(cores, layer, near[way]);
#define BAND(way, first, end, shift)                                              \
    for (int row = first; row < end; row++)                                       \
        core.rows[row] = columns & ((from[way][row + shift] & CORE_BITS) >> CORE  \
                                    | (from[way + 1][row + shift] & CORE_BITS)    \
                                    | (from[way + 2][row + shift] & CORE_BITS) << CORE);
            BAND(0, 0, HALO, CORE)
            BAND(3, HALO, HALO + CORE, 0)
            BAND(6, HALO + CORE, SIDE, -CORE)
            blank_other_rows(core.rows, between(cores->top - core.y, cores->bottom - core.y));
            memcpy((uint64_t *)cores->out + (layer * count + tile) * SIDE, core.rows, SIDE * 8);
        }
    }
    return count;
}

static bool in_reach(const int64_t *numbers, Py_ssize_t count)
{
    bool all = true;
    while (count--)
        all &= -FARTHEST < numbers[count] && numbers[count] < FARTHEST;
    return require(all, "a key or an edge is too far out");
}

/* The arguments are keys, words, layers and edges; then `out`, `wanted` and the dots, if used. */
static PyObject *call(Py_ssize_t (*reader)(const Cores *), PyObject *arguments)
{
    Py_buffer buffers[4] = {0};
    Py_buffer *keys = buffers, *words = keys + 1, *out = keys + 2, *wanted = keys + 3;
    Cores cores = {.wanted = wanted, .across = 1};
    if (!PyArg_ParseTuple(arguments, "y*y*n(LLLL)|w*y*(LLLL)", keys, words, &cores.layers,
                          &cores.left, &cores.top, &cores.right, &cores.bottom, out, wanted,
                          &cores.x, &cores.y, &cores.across, &cores.zoom))
        return NULL;
    cores.keys = keys->buf, cores.words = words->buf, cores.count = keys->len / 8;
    cores.out = out->buf, cores.room = out->len;
    int64_t places[] = {cores.left, cores.top, cores.right, cores.bottom,
                        cores.x, cores.y, cores.zoom};
    Py_ssize_t result = 0;
    if (are_layers(cores.layers) && holds(keys, cores.count, 8)
        && holds(words, cores.count, cores.layers * SIDE * 8) && holds(wanted, wanted->len / 8, 8)
        && require((uintptr_t)out->buf % 8 == 0, "a buffer is not aligned") && in_reach(places, 7)
        && in_reach(cores.keys, cores.count) && in_reach(wanted->buf, wanted->len / 8)) {
        Py_BEGIN_ALLOW_THREADS
        result = reader(&cores);
        Py_END_ALLOW_THREADS
        require(result >= 0, "a buffer has the wrong size");
    }
    return finish(buffers, 4, result);
}

#define READERS(X) \
    X(population) X(fingerprint) X(bounds) X(unpack) X(paint) X(reached_keys) X(with_halos)
#define DEFINE(name) \
    static PyObject *call_##name(PyObject *self, PyObject *given) { return call(name, given); }
#define LIST(name) {#name, call_##name, METH_VARARGS, NULL},

READERS(DEFINE)
PyMethodDef core_functions[] = {READERS(LIST){NULL}};
