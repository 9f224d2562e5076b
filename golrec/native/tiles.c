/* Running tiles for a few generations. life/engines/tiles.py has the Python twins.
 *
 * A few tiles at a time are copied end to end into registers, small enough to stay in the cache.
 */
#include "speedups.h"

enum { BATCH = 6, WORDS = BATCH * SIDE, PAD = 8, REGISTER = WORDS + PAD };
enum { AND, OR, XOR, NOT, EAST, WEST, NOTHING };
enum { MOST_REGISTERS = 1024 };

/* target = (input 0 `inner` input 1) `outer` input 2. An input is a register, read from the row
 * above (-1), its own, or the row below. */
typedef struct {
    int32_t inner, outer, target;
    struct {
        int32_t number, row;
    } inputs[3];
} Operation;

struct Job {
    uint64_t *tiles, *registers;
    const int64_t *awake;
    const uint64_t *walls;
    uint64_t *swept;          /* tiles that gain each cell that lives, */
    const uint64_t *places;   /* and which of them stands for each tile, if any */
    const Operation *program; /* none for Life */
    Py_ssize_t count, layers, awake_count, swept_count, operations, last_register, generations;
};

/* Counts each cell with those to its left and right, in two bits. */
INLINE void sum_rows(const uint64_t *restrict cells, uint64_t *restrict ones,
                     uint64_t *restrict twos, int words)
{
    for (int at = 0; at < words; at++) {
        uint64_t middle = cells[at], west = middle << 1, east = middle >> 1;
        ones[at] = west ^ middle ^ east;
        twos[at] = (west & middle) | (east & (west | middle));
    }
}

/* Finishes a generation of Life. The rows above and below a word are `apart` words from it. */
INLINE void apply_life(uint64_t *restrict cells, const uint64_t *restrict ones,
                       const uint64_t *restrict twos, int words, int apart)
{
    /* With the cell itself, a count of 3 gives life, and a count of 4 keeps it. */
    for (int at = 0; at < words; at++) {
        uint64_t a = ones[at - apart], b = ones[at], c = ones[at + apart];
        uint64_t d = twos[at - apart], e = twos[at], f = twos[at + apart];
        uint64_t one = a ^ b ^ c, carry = (a & b) | (c & (a | b));
        uint64_t two = d ^ e ^ f, four = (d & e) | (f & (d | e));
        uint64_t two_or_three = (two ^ carry) & ~four, four_or_five = ~(two ^ carry) & (two ^ four);
        cells[at] = (one & two_or_three) | (~one & four_or_five & cells[at]);
    }
}

INLINE void apply(const Operation *op, uint64_t *restrict target, const uint64_t *a,
                  const uint64_t *b, const uint64_t *c, int words)
{
#define EACH_WORD(value) for (int at = 0; at < words; at++) target[at] = value; break
#define THEN_OUTER(inner)                   \
    switch (op->outer) {                    \
    case AND: EACH_WORD((inner) & c[at]);   \
    case OR: EACH_WORD((inner) | c[at]);    \
    case XOR: EACH_WORD((inner) ^ c[at]);   \
    case NOTHING: EACH_WORD(inner);         \
    }                                       \
    break
    switch (op->inner) {
    case AND: THEN_OUTER(a[at] & b[at]);
    case OR: THEN_OUTER(a[at] | b[at]);
    case XOR: THEN_OUTER(a[at] ^ b[at]);
    case NOT: THEN_OUTER(~a[at]);
    case EAST: THEN_OUTER(a[at] << 1);
    case WEST: THEN_OUTER(a[at] >> 1);
    }
}

INLINE void add_bits(uint64_t *restrict target, const uint64_t *restrict tile)
{
    for (int row = 0; row < SIDE; row++)
        target[row] |= tile[row];
}

VECTORIZED static void run(const Job *job)
{
#define REGISTER_AT(number) (job->registers + PAD + (number) * REGISTER)
#define INPUT(which) (REGISTER_AT(op->inputs[which].number) + op->inputs[which].row)
#define TILE_AT(layer, at) (job->tiles + ((layer) * job->count + awake[at]) * SIDE)
    uint64_t *walls = REGISTER_AT(job->last_register + 1);
    for (Py_ssize_t first = 0; first < job->awake_count; first += BATCH) {
        const int64_t *awake = job->awake + first;
        int tiles = (int)Py_MIN(BATCH, job->awake_count - first), words = tiles * SIDE;
        for (int at = 0; at < tiles; at++) {
            for (Py_ssize_t layer = 0; layer < job->layers; layer++)
                memcpy(REGISTER_AT(layer) + at * SIDE, TILE_AT(layer, at), SIDE * 8);
            if (job->walls)
                memcpy(walls + at * SIDE, job->walls + awake[at] * SIDE, SIDE * 8);
        }
        for (Py_ssize_t left = job->generations; left; left--) {
            if (!job->operations) {
                sum_rows(REGISTER_AT(0), REGISTER_AT(1), REGISTER_AT(2), words);
                apply_life(REGISTER_AT(0), REGISTER_AT(1), REGISTER_AT(2), words, 1);
            }
            for (const Operation *op = job->program; op < job->program + job->operations; op++)
                apply(op, REGISTER_AT(op->target), INPUT(0), INPUT(1), INPUT(2), words);
            for (int at = 0; job->walls && at < words; at++)
                REGISTER_AT(0)[at] &= walls[at];
            for (int at = 0; job->swept_count && at < tiles; at++)
                if (job->places[awake[at]] < (uint64_t)job->swept_count)
                    add_bits(job->swept + job->places[awake[at]] * SIDE, REGISTER_AT(0) + at * SIDE);
        }
        for (int at = 0; at < tiles; at++)
            for (Py_ssize_t layer = 0; layer < job->layers; layer++)
                memcpy(TILE_AT(layer, at), REGISTER_AT(layer) + at * SIDE, SIDE * 8);
    }
}

static bool is_sound(Job *job)
{
    bool sound = 0 <= job->generations && job->generations < SIDE / 2;
    for (Py_ssize_t at = 0; at < job->awake_count; at++)
        sound &= 0 <= job->awake[at] && job->awake[at] < job->count;
    for (const Operation *op = job->program; op < job->program + job->operations; op++)
        for (int which = 0; which < 3; which++) {
            int number = op->inputs[which].number, row = op->inputs[which].row;
            sound &= number >= 0 && op->target >= 0 && number != op->target && row >= -1 && row < 2;
            job->last_register = Py_MAX(job->last_register, Py_MAX(number, op->target));
        }
    sound &= job->last_register < MOST_REGISTERS;
    return require(sound, "a tile, a register or a number of generations is out of range");
}

/* Returns a copy that has its own program and registers, all in one block for `free`. */
static Job *with_registers(const Job *plan)
{
    size_t program_size = plan->operations * sizeof(Operation);
    size_t words = (plan->last_register + 2) * REGISTER + 2 * PAD;
    Job *job = calloc(sizeof(Job) + program_size + words * 8, 1);
    if (!job)
        return (Job *)PyErr_NoMemory();
    char *rest = (char *)(job + 1) + program_size;
    *job = *plan;
    job->program = memcpy(job + 1, plan->program, program_size);
    job->registers = (uint64_t *)(rest + -(uintptr_t)rest % (PAD * 8));
    return job;
}

Job *job_for_squares(const Py_buffer *program)
{
    static const int64_t first_tile;
    Job plan = {.awake = &first_tile, .count = 1, .layers = 1, .awake_count = 1, .last_register = 2};
    plan.program = program->buf, plan.operations = program->len / sizeof(Operation);
    bool sound = holds(program, plan.operations, sizeof(Operation)) && is_sound(&plan);
    return sound ? with_registers(&plan) : NULL;
}

/* Life on one tile. Row r is word r % 8 * 8 + r / 8, so that the neighbours of eight words in a
 * row are the eight before and after them, and a processor can hold the tile in its registers. */
WIDELY_VECTORIZED static void life_in_square(uint64_t *rows, int generations)
{
    enum { LANES = 8 };
    uint64_t cells[SIDE], ones[SIDE + 2 * LANES], twos[SIDE + 2 * LANES];
    for (int row = 0; row < SIDE; row++)
        cells[row % LANES * LANES + row / LANES] = rows[row];
    while (generations--) {
        sum_rows(cells, ones + LANES, twos + LANES, SIDE);
        for (int lane = 0; lane < LANES; lane++) {
            int above = SIDE + (lane + LANES - 1) % LANES, below = LANES + (lane + 1) % LANES;
            ones[lane] = ones[above], ones[SIDE + LANES + lane] = ones[below];
            twos[lane] = twos[above], twos[SIDE + LANES + lane] = twos[below];
        }
        apply_life(cells, ones + LANES, twos + LANES, SIDE, LANES);
    }
    for (int row = 0; row < SIDE; row++)
        rows[row] = cells[row % LANES * LANES + row / LANES];
}

void step_square(Job *job, uint64_t *rows, int generations)
{
    job->tiles = rows, job->generations = generations;
    if (job->operations)
        run(job);
    else
        life_in_square(rows, generations);
}

/* step(tiles, layers, awake, walls, program, generations, swept, places): the walls, the program
 * and the last two may be empty. */
static PyObject *step(PyObject *module, PyObject *arguments)
{
    Py_buffer b[6], *tiles = b, *awake = b + 1, *walls = b + 2, *program = b + 3;
    Py_buffer *swept = b + 4, *places = b + 5;
    Job job = {0};
    if (!PyArg_ParseTuple(arguments, "w*ny*y*y*nw*y*", tiles, &job.layers, awake, walls, program,
                          &job.generations, swept, places))
        return NULL;
    if (!are_layers(job.layers))
        return finish(b, 6, 0);
    job.tiles = tiles->buf, job.count = tiles->len / (job.layers * SIDE * 8);
    job.awake = awake->buf, job.awake_count = awake->len / 8;
    job.program = program->buf, job.operations = program->len / sizeof(Operation);
    job.walls = walls->len ? walls->buf : NULL, job.last_register = Py_MAX(job.layers - 1, 2);
    job.swept = swept->buf, job.swept_count = swept->len / (SIDE * 8), job.places = places->buf;
    if (holds(tiles, job.count, job.layers * SIDE * 8) && holds(awake, job.awake_count, 8)
        && holds(walls, job.walls ? job.count : 0, SIDE * 8)
        && holds(swept, job.swept_count, SIDE * 8)
        && holds(places, job.swept_count ? job.count : places->len / 8, 8)
        && holds(program, job.operations, sizeof(Operation)) && is_sound(&job)) {
        Job *ready = with_registers(&job);
        if (ready) {
            Py_BEGIN_ALLOW_THREADS
            run(ready);
            Py_END_ALLOW_THREADS
        }
        free(ready);
    }
    return finish(b, 6, 0);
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
    if (are_layers(layers) && holds(b, count, 8)
        && holds(b + 1, count, layers * SIDE * 8) && holds(b + 2, old_count, 8)
        && holds(b + 3, old_count, layers * SIDE * 8) && holds(b + 4, count, 8)) {
        Py_BEGIN_ALLOW_THREADS
        for (Py_ssize_t tile = 0, old = 0; tile < count; tile++) {
            while (old < old_count && old_keys[old] < keys[tile])
                old++;
            bool is_new = old == old_count || old_keys[old] != keys[tile], differs = false;
            for (Py_ssize_t layer = 0; layer < layers && !differs; layer++)
                differs = memcmp(is_new ? blank : old_tiles + (layer * old_count + old) * SIDE,
                                 tiles + (layer * count + tile) * SIDE, sizeof blank);
            if (differs)
                ((int64_t *)b[4].buf)[found++] = tile;
        }
        Py_END_ALLOW_THREADS
    }
    return finish(b, 5, found);
}

PyMethodDef tile_functions[] = {
    {"step", step, METH_VARARGS}, {"changed", changed, METH_VARARGS}, {NULL}};
