/* Running tiles for a few generations. life/engines/stepping.py has the Python twins.
 *
 * Eight tiles at a time are copied into registers, where the same row of each lies side by side.
 * So a row of all eight is one vector, and the rows above and below it are aligned too.
 */
#include "speedups.h"

enum { LANES = 8, WORDS = SIDE * LANES, REGISTER = WORDS + 2 * LANES /* a blank row at each end */ };
enum { AND, OR, XOR, NOT, EAST, WEST };
enum { MOST_REGISTERS = 1024 };

/* One bitwise operation on registers. An input is read from a row above or below, or its own. */
typedef struct {
    int32_t kind, target, first, first_row, second, second_row;
} Operation;

typedef struct {
    uint64_t *tiles, *registers;
    const int64_t *awake;
    const uint64_t *walls;
    const Operation *program; /* none for Life */
    Py_ssize_t count, layers, awake_count, operations, register_count, generations;
} Job;

INLINE void life(uint64_t *restrict cells, uint64_t *restrict ones, uint64_t *restrict twos, int lost)
{
    for (int at = (lost - 1) * LANES; at < WORDS - (lost - 1) * LANES; at++) {
        uint64_t middle = cells[at], west = middle << 1, east = middle >> 1;
        ones[at] = west ^ middle ^ east;
        twos[at] = (west & middle) | (east & (west | middle));
    }
    /* With the cell itself, a count of 3 gives life, and a count of 4 keeps it. */
    for (int at = lost * LANES; at < WORDS - lost * LANES; at++) {
        uint64_t a = ones[at - LANES], b = ones[at], c = ones[at + LANES];
        uint64_t d = twos[at - LANES], e = twos[at], f = twos[at + LANES];
        uint64_t one = a ^ b ^ c, carry = (a & b) | (c & (a | b));
        uint64_t two = d ^ e ^ f, four = (d & e) | (f & (d | e));
        uint64_t two_or_three = (two ^ carry) & ~four, four_or_five = ~(two ^ carry) & (two ^ four);
        cells[at] = (one & two_or_three) | (~one & four_or_five & cells[at]);
    }
}

INLINE void apply(int kind, uint64_t *restrict target, const uint64_t *a, const uint64_t *b)
{
#define EACH_WORD(value) for (int at = 0; at < WORDS; at++) target[at] = value; break
    switch (kind) {
    case AND: EACH_WORD(a[at] & b[at]);
    case OR: EACH_WORD(a[at] | b[at]);
    case XOR: EACH_WORD(a[at] ^ b[at]);
    case NOT: EACH_WORD(~a[at]);
    case EAST: EACH_WORD(a[at] << 1);
    case WEST: EACH_WORD(a[at] >> 1);
    }
}

VECTORIZED static void run(const Job *job)
{
#define REGISTER_AT(number) (job->registers + (number) * REGISTER + LANES)
    uint64_t *walls = REGISTER_AT(job->register_count);
    for (Py_ssize_t first = 0; first < job->awake_count; first += LANES) {
        Py_ssize_t starts[LANES]; /* spare lanes repeat the last tile */
        for (int lane = 0; lane < LANES; lane++)
            starts[lane] = job->awake[Py_MIN(first + lane, job->awake_count - 1)] * SIDE;
        for (Py_ssize_t layer = 0; layer < job->layers + !!job->walls; layer++) {
            bool is_wall = layer == job->layers;
            const uint64_t *from = is_wall ? job->walls : job->tiles + layer * job->count * SIDE;
            uint64_t *to = is_wall ? walls : REGISTER_AT(layer);
            for (int row = 0; row < SIDE; row++)
                for (int lane = 0; lane < LANES; lane++)
                    to[row * LANES + lane] = from[starts[lane] + row];
        }
        for (int lost = 1; lost <= job->generations; lost++) {
            if (!job->operations)
                life(REGISTER_AT(0), REGISTER_AT(1), REGISTER_AT(2), lost);
            for (const Operation *op = job->program; op < job->program + job->operations; op++)
                apply(op->kind, REGISTER_AT(op->target), REGISTER_AT(op->first) + op->first_row * LANES,
                      REGISTER_AT(op->second) + op->second_row * LANES);
            if (job->walls)
                for (int at = 0; at < WORDS; at++)
                    REGISTER_AT(0)[at] &= walls[at];
        }
        for (Py_ssize_t layer = 0; layer < job->layers; layer++) {
            uint64_t *to = job->tiles + layer * job->count * SIDE, *from = REGISTER_AT(layer);
            for (int lane = 0; lane < LANES; lane++)
                for (int row = 0; row < SIDE; row++)
                    to[starts[lane] + row] = from[row * LANES + lane];
        }
    }
}

static bool is_sound(Job *job)
{
    bool sound = 0 <= job->generations && job->generations <= HALO;
    for (Py_ssize_t at = 0; at < job->awake_count; at++)
        sound &= 0 <= job->awake[at] && job->awake[at] < job->count;
    for (const Operation *op = job->program; op < job->program + job->operations; op++) {
        uint32_t highest = Py_MAX((uint32_t)op->target, Py_MAX((uint32_t)op->first, (uint32_t)op->second));
        sound &= highest < MOST_REGISTERS && op->target != op->first && op->target != op->second
                 && -1 <= Py_MIN(op->first_row, op->second_row) && Py_MAX(op->first_row, op->second_row) <= 1;
        job->register_count = Py_MAX(job->register_count, (Py_ssize_t)(highest % MOST_REGISTERS) + 1);
    }
    return require(sound, "a tile, a register or a number of generations is out of range");
}

/* step(tiles, layers, awake, walls or b"", program or b"", generations) */
static PyObject *step(PyObject *module, PyObject *arguments)
{
    Py_buffer buffers[4], *tiles = buffers, *awake = tiles + 1, *walls = tiles + 2, *program = tiles + 3;
    Job job = {0};
    if (!PyArg_ParseTuple(arguments, "w*ny*y*y*n", tiles, &job.layers, awake, walls, program,
                          &job.generations))
        return NULL;
    if (!require(1 <= job.layers && job.layers <= MOST_LAYERS, "too many layers, or none"))
        return finish(buffers, 4, 0);
    job.tiles = tiles->buf, job.count = tiles->len / (job.layers * SIDE * 8);
    job.awake = awake->buf, job.awake_count = awake->len / 8;
    job.program = program->buf, job.operations = program->len / sizeof(Operation);
    job.walls = walls->len ? walls->buf : NULL, job.register_count = Py_MAX(job.layers, 3);
    if (holds(tiles, job.count, job.layers * SIDE * 8) && holds(awake, job.awake_count, 8)
        && holds(walls, job.walls ? job.count : 0, SIDE * 8)
        && holds(program, job.operations, sizeof(Operation)) && is_sound(&job)) {
        char *memory = calloc((job.register_count + 1) * REGISTER + LANES, 8);
        if (memory) {
            job.registers = (uint64_t *)(memory + -(uintptr_t)memory % (LANES * 8));
            Py_BEGIN_ALLOW_THREADS
            run(&job);
            Py_END_ALLOW_THREADS
        } else
            PyErr_NoMemory();
        free(memory);
    }
    return finish(buffers, 4, 0);
}

/* changed(keys, tiles, earlier keys, earlier tiles, layers, out): writes the tiles that differ. */
static PyObject *changed(PyObject *module, PyObject *arguments)
{
    static const uint64_t blank[SIDE];
    Py_buffer b[5];
    Py_ssize_t layers, found = 0;
    if (!PyArg_ParseTuple(arguments, "y*y*y*y*nw*", b, b + 1, b + 2, b + 3, &layers, b + 4))
        return NULL;
    const int64_t *keys = b[0].buf, *old_keys = b[2].buf;
    const uint64_t *tiles = b[1].buf, *old_tiles = b[3].buf;
    Py_ssize_t count = b[0].len / 8, old_count = b[2].len / 8;
    if (require(1 <= layers && layers <= MOST_LAYERS, "too many layers, or none") && holds(b, count, 8)
        && holds(b + 1, count, layers * SIDE * 8) && holds(b + 2, old_count, 8)
        && holds(b + 3, old_count, layers * SIDE * 8) && holds(b + 4, count, 8)) {
        Py_BEGIN_ALLOW_THREADS
        for (Py_ssize_t tile = 0, old = 0; tile < count; tile++) {
            while (old < old_count && old_keys[old] < keys[tile])
                old++;
            bool is_new = old == old_count || old_keys[old] != keys[tile], differs = false;
            for (Py_ssize_t layer = 0; layer < layers && !differs; layer++)
                differs = memcmp(tiles + (layer * count + tile) * SIDE,
                                 is_new ? blank : old_tiles + (layer * old_count + old) * SIDE, sizeof blank);
            if (differs)
                ((int64_t *)b[4].buf)[found++] = tile;
        }
        Py_END_ALLOW_THREADS
    }
    return finish(b, 5, found);
}

PyMethodDef tile_functions[] = {{"step", step, METH_VARARGS}, {"changed", changed, METH_VARARGS}, {NULL}};
