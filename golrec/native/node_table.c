/* HashLife's nodes and their futures. life/engines/node_table.py is the twin, and explains them.
 *
 * Branches, leaves and futures each have a store, in the order in which they were made: quarters
 * come before what they make up, and what is used together lies together. A node's Id is twice its
 * place, plus one for a leaf. Most of the time goes in waiting for memory, so a store's hash table
 * has only four bytes a slot: a place in the low bits, and the rest of the hash in the others.
 */
#include "speedups.h"
#include <stddef.h>
#ifdef __linux__
#include <sys/mman.h>
#endif
#ifdef __GNUC__
#define prefetch __builtin_prefetch
#else
#define prefetch(address)
#endif

typedef uint32_t Id;
enum { EMPTY = 0, STOPPED = INT32_MAX };
enum { FIRST_SLOTS = 256, MOST_SLOTS = 1 << 30, DEEPEST = 256 };

typedef struct {
    Id quarters[4];
    uint16_t exponent, is_recent;
    Id result;
} Future;

/* A table uses one kind of leaf. Both are odd, and have a word for each row. */
enum { BRANCHES, BIT_LEAVES, FUTURES, BYTE_LEAVES, KINDS };
enum { BYTE_LEAF_LEVEL = 2, BYTE_LEAF = 1 << BYTE_LEAF_LEVEL };
#define WORDS_OF(kind) ((kind) == BIT_LEAVES ? LEAF : (kind) == FUTURES ? 6 : 4)

/* Distinct items of one kind. The first is all zeros, and in no slot. */
typedef struct {
    uint32_t *items, *slots;
    uint32_t count, mask; /* there is room for half as many items as there are slots */
} Store;

typedef struct {
    PyObject_HEAD
    Job *rule;       /* for leaves of bits */
    Diagram diagram; /* for leaves of bytes, with what keeps it alive and what adds to it */
    Py_buffer edges;
    PyObject *learn;
    Store stores[KINDS];
    Id root;
    int level, leaves, leaf_level; /* `leaves` is their kind */
    long long squares, steps, recent, last_square; /* as the twin counts them */
} Table;

/* Asks for large pages, which spare most page faults and misses of the address cache. */
static void *allocated(void *memory, size_t size)
{
    if (!memory)
        return PyErr_NoMemory();
#ifdef MADV_HUGEPAGE
    if (size >= 1 << 21)
        madvise((void *)((uintptr_t)memory & -(uintptr_t)4096), size + 4096, MADV_HUGEPAGE);
#endif
    return memory;
}

static void *zeros(size_t count, size_t size)
{
    return allocated(count <= MOST_SLOTS ? calloc(count, size) : NULL, count * size);
}

INLINE uint32_t *item_at(const Table *table, int kind, size_t place)
{
    return table->stores[kind].items + place * WORDS_OF(kind);
}
#define QUARTERS(node) item_at(table, BRANCHES, (node) >> 1)

INLINE uint32_t hash_of(int kind, const void *item)
{
    uint64_t sum = kind == FUTURES ? ((const Future *)item)->exponent : 0;
    uint64_t pair, factor = 0x9E3779B97F4A7C15;
    for (int at = 0; at < (kind == BIT_LEAVES ? LEAF : 4); at += 2, factor *= 0xD6E8FEB86659FD93) {
        memcpy(&pair, (const uint32_t *)item + at, 8);
        sum += (pair ^ pair >> 29) * factor;
    }
    return (uint32_t)((sum ^ sum >> 32) * 0xD6E8FEB86659FD93 >> 32);
}

/* Returns the place of an item, or 0. A future is told by its quarters and its exponent. */
INLINE uint32_t find(const Table *table, int kind, const void *item, uint32_t hash)
{
    const Store *store = &table->stores[kind];
    size_t size = kind == FUTURES ? offsetof(Future, is_recent) : WORDS_OF(kind) * 4;
    for (uint32_t at = hash, mask = store->mask, slot; (slot = store->slots[at & mask]); at++)
        if ((slot ^ hash) <= mask && !memcmp(item, item_at(table, kind, slot & mask), size))
            return slot & mask;
    return 0;
}

INLINE void put_slot(Store *store, uint32_t place, uint32_t hash)
{
    uint32_t at = hash;
    while (store->slots[at & store->mask])
        at++;
    store->slots[at & store->mask] = (hash & ~store->mask) | place;
}

/* Fills empty slots. Each is fetched some items before it is needed. */
static void index_items(Table *table, int kind)
{
    enum { AHEAD = 16 };
    Store *store = &table->stores[kind];
    uint32_t hashes[AHEAD];
    for (uint32_t place = 1; place < store->count + AHEAD; place++) {
        uint32_t *hash = &hashes[place % AHEAD];
        if (place > AHEAD)
            put_slot(store, place - AHEAD, *hash);
        if (place < store->count) {
            *hash = hash_of(kind, item_at(table, kind, place));
            prefetch(&store->slots[*hash & store->mask]);
        }
    }
}

static bool grow(Table *table, int kind)
{
    Store *store = &table->stores[kind];
    size_t count = Py_MAX(2 * (store->mask + (size_t)1), FIRST_SLOTS), size = WORDS_OF(kind) * 4;
    uint32_t *slots = zeros(count, 4), *items = NULL;
    if (slots && count < SIZE_MAX / size)
        items = realloc(store->items, count / 2 * size);
    if (!allocated(items, count / 2 * size))
        return free(slots), false;
    free(store->slots);
    *store = (Store){memset(items, 0, size), slots, Py_MAX(store->count, 1), (uint32_t)count - 1};
    index_items(table, kind);
    return true;
}

/* Returns the place of a new item, which must not lie in the store itself; or 0 with an error. */
INLINE uint32_t add(Table *table, int kind, const void *item, uint32_t hash)
{
    Store *store = &table->stores[kind];
    if (store->count > store->mask / 2 && !grow(table, kind))
        return 0;
    memcpy(item_at(table, kind, store->count), item, WORDS_OF(kind) * 4);
    put_slot(store, store->count, hash);
    return store->count++;
}

/* Returns the one node that has these rows or quarters. */
INLINE Id node_of(Table *table, int kind, const uint32_t *item)
{
    if (!memcmp(item, item_at(table, kind, 0), WORDS_OF(kind) * 4))
        return EMPTY;
    uint32_t hash = hash_of(kind, item), place = find(table, kind, item, hash);
    return place || (place = add(table, kind, item, hash)) ? 2 * place + kind % 2 : STOPPED;
}

/* Asks Python for an outcome that the diagram lacks, and takes the edges that it then has. */
static bool learn_outcome(Table *table, const uint8_t *cells, uint8_t *outcome)
{
    char inputs[MOST_INPUTS];
    Diagram diagram = table->diagram;
    Py_buffer edges;
    for (int input = 0; input < diagram.inputs; input++)
        inputs[input] = (char)cells[diagram.steps[input]];
    PyObject *both = PyObject_CallFunction(table->learn, "y#", inputs, (Py_ssize_t)diagram.inputs);
    bool is_given = both && PyArg_ParseTuple(both, "by*", outcome, &edges);
    Py_XDECREF(both);
    if (!is_given)
        return false;
    if (!read_edges(&diagram, &edges))
        return PyBuffer_Release(&edges), false;
    PyBuffer_Release(&table->edges);
    table->edges = edges, table->diagram = diagram;
    return true;
}

/* Steps the middle of an 8x8 square of bytes, which is all but a margin. False with an error. */
INLINE bool step_bytes(Table *table, uint8_t *square, int margin)
{
    enum { ROW = 2 * BYTE_LEAF };
    uint8_t before[ROW * ROW];
    uint32_t outcomes[ROW];
    memcpy(before, square, sizeof before);
    for (int first = margin * (ROW + 1); first < (ROW - margin) * ROW; first += ROW) {
        const uint8_t *cells = before + first - ROW - 1;
        walk(&table->diagram, cells, outcomes, ROW - 2 * margin);
        for (int at = 0; at < ROW - 2 * margin; at++) {
            square[first + at] = (uint8_t)(outcomes[at] - 1);
            if (!outcomes[at] && !learn_outcome(table, cells + at, square + first + at))
                return false;
        }
    }
    return true;
}

INLINE Id run_leaves_of(Table *table, int kind, const Id *quarters, int generations)
{
    const int side = WORDS_OF(kind);
    uint64_t rows[SIDE];
    uint32_t middle[LEAF];
    for (int half = 0; half < 2; half++) {
        const uint32_t *west = item_at(table, kind, quarters[2 * half] >> 1);
        const uint32_t *east = item_at(table, kind, quarters[2 * half + 1] >> 1);
        for (int row = 0; row < side; row++)
            rows[half * side + row] = west[row] | (uint64_t)east[row] << 32;
    }
    if (kind == BIT_LEAVES && generations)
        step_square(table->rule, rows, generations);
    if (kind == BYTE_LEAVES
        && ((generations == 2 && !step_bytes(table, (uint8_t *)rows, 1))
            || (generations && !step_bytes(table, (uint8_t *)rows, 2))))
        return STOPPED;
    for (int row = 0; row < side; row++)
        middle[row] = (uint32_t)(rows[row + side / 2] >> 16);
    return node_of(table, kind, middle);
}

/* Returns the middle of four leaves, some generations on. Each kind gets code of its own. */
VECTORIZED static Id run_leaves(Table *table, const Id *quarters, int generations)
{
    if (table->leaves == BIT_LEAVES)
        return run_leaves_of(table, BIT_LEAVES, quarters, generations);
    return run_leaves_of(table, BYTE_LEAVES, quarters, generations);
}

static Id middle_of(Table *table, const Id *quarters, int level)
{
    if (level == table->leaf_level + 1)
        return run_leaves(table, quarters, 0);
    Id inner[4];
    for (int at = 0; at < 4; at++)
        inner[at] = QUARTERS(quarters[at])[3 - at];
    return node_of(table, BRANCHES, inner);
}

static Id work_out(Table *table, Future *future, uint32_t hash, int level);

/* Finds the future of each 2x2 square in a grid of nodes, as a grid that is one smaller. */
INLINE bool futures_in(Table *table, const Id *grid, int side, int level, int exponent, Id *results)
{
    const Store *store = &table->stores[FUTURES];
    Future wanted[9];
    uint32_t hashes[9];
    int count = (side - 1) * (side - 1);
    for (int at = 0; at < count; at++) {
        const Id *corner = grid + at + at / (side - 1);
        memcpy(wanted[at].quarters, corner, 8), memcpy(wanted[at].quarters + 2, corner + side, 8);
        wanted[at].exponent = (uint16_t)exponent, wanted[at].is_recent = true;
        hashes[at] = hash_of(FUTURES, wanted + at);
        prefetch(&store->slots[hashes[at] & store->mask]);
    }
    for (int at = 0; at < count; at++) {
        const Id *quarters = wanted[at].quarters;
        results[at] = EMPTY;
        if (!(quarters[0] | quarters[1] | quarters[2] | quarters[3]))
            continue;
        uint32_t place = find(table, FUTURES, wanted + at, hashes[at]);
        if (place) {
            Future *known = (Future *)item_at(table, FUTURES, place);
            if (!known->is_recent)
                known->is_recent = true, table->recent++;
            results[at] = known->result;
        } else if ((results[at] = work_out(table, wanted + at, hashes[at], level)) == STOPPED)
            return false;
    }
    return true;
}

INLINE Id from_ninths(Table *table, const Id *quarters, int level, int exponent)
{
    Id grid[16], ninths[9], results[4];
    for (int at = 0; at < 4; at++) {
        const Id *inner = QUARTERS(quarters[at]);
        Id *corner = grid + at / 2 * 8 + at % 2 * 2;
        memcpy(corner, inner, 8), memcpy(corner + 4, inner + 2, 8);
    }
    if (exponent == level - 2) {
        if (!futures_in(table, grid, 4, level - 1, --exponent, ninths))
            return STOPPED;
    } else
        for (int at = 0; at < 9; at++) {
            const Id *corner = grid + at + at / 3;
            Id square[4] = {corner[0], corner[1], corner[4], corner[5]};
            if ((ninths[at] = middle_of(table, square, level - 1)) == STOPPED)
                return STOPPED;
        }
    bool is_done = futures_in(table, ninths, 3, level - 1, exponent, results);
    return is_done ? node_of(table, BRANCHES, results) : STOPPED;
}

/* Returns a future that is not yet known, or STOPPED at the limit or with an error. */
static Id work_out(Table *table, Future *future, uint32_t hash, int level)
{
    if (table->squares >= table->last_square)
        return STOPPED;
    int generations = level == table->leaf_level + 1 ? 1 << future->exponent : 0;
    future->result = generations ? run_leaves(table, future->quarters, generations)
                                 : from_ninths(table, future->quarters, level, future->exponent);
    if (future->result == STOPPED || !add(table, FUTURES, future, hash))
        return STOPPED;
    table->squares++, table->recent++, table->steps += generations;
    return future->result;
}

static bool has_margin(const Table *table, Id node)
{
    Id outer = EMPTY;
    for (int at = 0; at < 16; at++)
        if (at / 4 + at % 4 != 3)
            outer |= QUARTERS(QUARTERS(node)[at / 4])[at % 4];
    return !outer;
}

/* Writes the quarters of a square that has the node in its middle. */
static bool surround(Table *table, Id node, Id *quarters)
{
    for (int at = 0; at < 4; at++) {
        Id inner[4] = {EMPTY};
        inner[3 - at] = QUARTERS(node)[at];
        if ((quarters[at] = node_of(table, BRANCHES, inner)) == STOPPED)
            return false;
    }
    return true;
}

/* leap(exponent, squares) */
static PyObject *leap(Table *table, PyObject *arguments)
{
    int exponent, squares, level = table->level;
    if (!PyArg_ParseTuple(arguments, "ii", &exponent, &squares)
        || !require(0 <= exponent && exponent < DEEPEST, "the leap is out of range"))
        return NULL;
    table->last_square = table->squares + squares;
    Id root = table->root, around[4];
    for (;; level++) {
        if (root == STOPPED || !surround(table, root, around))
            return NULL;
        if (level >= Py_MAX(exponent, LEAF_LEVEL) + 2 && has_margin(table, root))
            break;
        root = node_of(table, BRANCHES, around);
    }
    if (!futures_in(table, around, 2, level + 1, exponent, &root))
        return PyErr_Occurred() ? NULL : PyBool_FromLong(false);
    for (; level > LEAF_LEVEL + 2 && has_margin(table, root); level--)
        if ((root = middle_of(table, QUARTERS(root), level)) == STOPPED)
            return NULL;
    table->root = root, table->level = level;
    return PyBool_FromLong(true);
}

/* Notes of four bytes for each node, by kind and place, in one block. */
static bool make_notes(const Table *table, uint32_t *notes[2])
{
    notes[BRANCHES] = zeros(table->stores[BRANCHES].count + table->stores[table->leaves].count, 4);
    notes[1] = notes[BRANCHES] ? notes[BRANCHES] + table->stores[BRANCHES].count : NULL;
    return notes[BRANCHES];
}
#define NOTE(node) notes[(node) & 1][(node) >> 1]

static PyObject *collect(Table *table, PyObject *unused)
{
    uint32_t *notes[2]; /* first whether the node stays, and then its new Id */
    if (!make_notes(table, notes))
        return NULL;
    NOTE(table->root) = true;
    for (uint32_t place = 1; place < table->stores[FUTURES].count; place++) {
        const Future *future = (Future *)item_at(table, FUTURES, place);
        for (int at = 0; future->is_recent && at < 4; at++)
            NOTE(future->quarters[at]) = NOTE(future->result) = true;
    }
    for (Id node = 2 * table->stores[BRANCHES].count - 2; node; node -= 2)
        for (int at = 0; NOTE(node) && at < 4; at++)
            NOTE(QUARTERS(node)[at]) = true;
    NOTE(EMPTY) = EMPTY;
    for (const int *kind = (int[]){table->leaves, BRANCHES, FUTURES, -1}; *kind >= 0; kind++) {
        Store *store = &table->stores[*kind];
        uint32_t kept = 1;
        for (uint32_t place = 1; place < store->count; place++) {
            uint32_t *item = item_at(table, *kind, place);
            Future *future = (Future *)item;
            if (*kind == FUTURES ? !future->is_recent : !notes[*kind % 2][place])
                continue;
            if (*kind == FUTURES)
                future->result = NOTE(future->result), future->is_recent = false;
            else
                notes[*kind % 2][place] = 2 * kept + *kind % 2;
            for (int at = 0; *kind != table->leaves && at < 4; at++)
                item[at] = NOTE(item[at]);
            memmove(item_at(table, *kind, kept++), item, WORDS_OF(*kind) * 4);
        }
        store->count = kept;
        memset(store->slots, 0, (store->mask + (size_t)1) * 4);
        index_items(table, *kind);
    }
    table->root = NOTE(table->root), table->recent = 0;
    free(notes[BRANCHES]);
    Py_RETURN_NONE;
}

/* load(levels): each has rows or quarters, as in a Tree. */
static PyObject *load(Table *table, PyObject *levels)
{
    Py_ssize_t height = PyList_Size(levels), below_count = 0;
    Id *below = NULL;
    bool is_tree = table->leaf_level + height > LEAF_LEVEL + 1 && height < DEEPEST;
    if (height < 0 || !require(is_tree, "a tree has the wrong height"))
        return NULL;
    for (Py_ssize_t level = 0; level < height && !PyErr_Occurred(); level++) {
        Py_buffer buffer;
        if (PyObject_GetBuffer(PyList_GetItem(levels, level), &buffer, PyBUF_SIMPLE) < 0)
            break;
        int kind = level ? BRANCHES : table->leaves;
        Py_ssize_t words = WORDS_OF(kind), count = buffer.len / (words * 4);
        bool sound = holds(&buffer, Py_MAX(count, 1), words * 4);
        Id *nodes = sound ? zeros(count, sizeof(Id)) : NULL, quarters[4];
        for (Py_ssize_t place = 0; nodes && sound && place < count; place++) {
            const uint32_t *item = (const uint32_t *)buffer.buf + place * words;
            for (int at = 0; level && at < 4 && sound; at++)
                if ((sound = require(item[at] < (size_t)below_count, "a quarter does not exist")))
                    quarters[at] = below[item[at]];
            if (sound)
                nodes[place] = node_of(table, kind, level ? quarters : item);
            sound &= nodes[place] != STOPPED;
        }
        PyBuffer_Release(&buffer);
        free(below), below = nodes, below_count = count;
    }
    if (!PyErr_Occurred())
        table->root = below[below_count - 1], table->level = table->leaf_level + (int)height - 1;
    free(below);
    return PyErr_Occurred() ? NULL : Py_NewRef(Py_None);
}

/* Returns the levels of the root's tree as bytes, from the top down. */
static PyObject *dump(Table *table, PyObject *unused)
{
    uint32_t *notes[2]; /* each node's place within its level */
    size_t count = table->root != EMPTY;
    Id *nodes = zeros(1, sizeof(Id));
    if (!nodes || !make_notes(table, notes))
        return free(nodes), NULL;
    PyObject *levels = PyList_New(0);
    nodes[0] = table->root;
    for (int level = table->level; levels && level >= table->leaf_level; level--) {
        int kind = level == table->leaf_level ? table->leaves : BRANCHES, words = WORDS_OF(kind);
        PyObject *bytes = PyBytes_FromStringAndSize(NULL, (count + 1) * words * 4);
        Id *below = bytes ? zeros(kind == BRANCHES ? 4 * count + 1 : 1, sizeof(Id)) : NULL;
        uint32_t found = 0, *item = below ? memset(PyBytes_AsString(bytes), 0, words * 4) : NULL;
        for (size_t place = 0; below && place < count; place++) {
            memcpy(item += words, item_at(table, kind, nodes[place] >> 1), words * 4);
            for (int at = 0; kind == BRANCHES && at < 4; at++) {
                if (item[at] && !NOTE(item[at]))
                    below[found++] = item[at], NOTE(item[at]) = found;
                item[at] = NOTE(item[at]);
            }
        }
        if (!below || PyList_Append(levels, bytes) < 0)
            Py_CLEAR(levels);
        Py_XDECREF(bytes);
        free(nodes), nodes = below, count = found;
    }
    free(nodes), free(notes[BRANCHES]);
    return levels;
}

static PyObject *counts(Table *table, PyObject *unused)
{
    return Py_BuildValue("LLIIL", table->squares, table->steps,
                         table->stores[table->leaves].count - 1, table->stores[BRANCHES].count - 1,
                         table->recent);
}

static void free_table(Table *table)
{
    PyObject *type = (PyObject *)Py_TYPE((PyObject *)table);
    for (int kind = BRANCHES; kind < KINDS; kind++)
        free(table->stores[kind].items), free(table->stores[kind].slots);
    free(table->rule);
    PyBuffer_Release(&table->edges);
    Py_XDECREF(table->learn);
    PyObject_Free(table);
    Py_DECREF(type);
}

/* NodeTable(program or b"") has leaves of bits, and NodeTable(steps, learn) leaves of bytes. */
static PyObject *new_table(PyTypeObject *type, PyObject *arguments, PyObject *keywords)
{
    static const uint32_t no_edge;
    Py_buffer rule;
    PyObject *learn = NULL;
    if (!PyArg_ParseTuple(arguments, "y*|O", &rule, &learn))
        return NULL;
    Table *table = (Table *)PyType_GenericAlloc(type, 0);
    if (table) {
        table->leaves = learn ? BYTE_LEAVES : BIT_LEAVES;
        table->leaf_level = learn ? BYTE_LEAF_LEVEL : LEAF_LEVEL, table->level = LEAF_LEVEL + 1;
        table->learn = Py_XNewRef(learn), table->diagram.edges = &no_edge;
        bool has_rule = learn ? read_steps(&table->diagram, &rule, 2 * (2 * BYTE_LEAF + 1))
                              : (table->rule = job_for_squares(&rule)) != NULL;
        if (!has_rule || !grow(table, BRANCHES) || !grow(table, table->leaves)
            || !grow(table, FUTURES))
            Py_CLEAR(table);
    }
    PyBuffer_Release(&rule);
    return (PyObject *)table;
}

static PyMethodDef methods[] = {
    {"load", (PyCFunction)load, METH_O},          {"dump", (PyCFunction)dump, METH_NOARGS},
    {"leap", (PyCFunction)leap, METH_VARARGS},    {"collect", (PyCFunction)collect, METH_NOARGS},
    {"counts", (PyCFunction)counts, METH_NOARGS}, {NULL}};
static PyType_Slot slots[] = {
    {Py_tp_new, new_table}, {Py_tp_dealloc, free_table}, {Py_tp_methods, methods}, {0}};
PyType_Spec node_table_type = {"_speedups.NodeTable", sizeof(Table), 0, Py_TPFLAGS_DEFAULT, slots};
