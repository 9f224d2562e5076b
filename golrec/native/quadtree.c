/* Counting the cells of a quadtree in the dots of a picture. life/quadtree.py has the twin.
 *
 * A node that fills whole dots looks the same wherever it stands. So it is drawn once, and then
 * copied from there: the picture is the memory of it, with one place noted for each node.
 */
#include "speedups.h"

enum { DEEPEST = 60, WIDE_DOT = 1 << 15 };

/* Nodes count from the leaves on, and the root is the last. */
typedef struct {
    const uint32_t *leaves, *branches, *populations;
    uint32_t *dots, **drawn_at;
    Py_ssize_t leaf_count, count, width, height;
    int64_t zoom;
} Picture;

/* A distance from the picture's edge, as whole dots and the cells that are left over. */
typedef struct {
    int64_t dot, cells;
} Place;

INLINE Place further(Place place, Place by, int64_t zoom)
{
    bool carry = place.cells + by.cells >= zoom;
    return (Place){place.dot + by.dot + carry, place.cells + by.cells - carry * zoom};
}

INLINE Place place_of(int64_t cells, int64_t zoom)
{
    int64_t rest = (cells % zoom + zoom) % zoom;
    return (Place){(cells - rest) / zoom, rest};
}

VECTORIZED static void draw_leaf(const Picture *picture, const uint32_t *rows, Place x, Place y)
{
    int zoom = (int)picture->zoom;
    for (int top = (int)-y.cells; top < LEAF; top += zoom, y.dot++) {
        int first = Py_MAX(top, 0), end = Py_MIN(top + zoom, LEAF);
        int64_t column = x.dot;
        uint32_t left_over = 0;
        for (int row = first; row < end && 0 <= y.dot && y.dot < picture->height; row++)
            left_over |= rows[row];
        for (int right = zoom - (int)x.cells; left_over; right += zoom, column++) {
            uint32_t mask = right < LEAF ? left_over & ((1u << right) - 1) : left_over, count = 0;
            left_over ^= mask;
            if (!mask || column < 0 || column >= picture->width)
                continue;
            for (int row = first; row < end; row++)
                count += count_bits(rows[row] & mask);
            picture->dots[y.dot * picture->width + column] += count;
        }
    }
}

/* `sides` has the side of a node of each level. Returns false if a node does not exist. */
static bool draw(const Picture *picture, const Place *sides, uint32_t node, int level, Place x,
                 Place y)
{
    if (node >= (size_t)picture->count || (node < picture->leaf_count) != (level == LEAF_LEVEL))
        return false;
    if (!picture->populations[node])
        return true;
    Place side = sides[level];
    Place right = further(x, side, picture->zoom), bottom = further(y, side, picture->zoom);
    int64_t end_x = right.dot + !!right.cells, end_y = bottom.dot + !!bottom.cells;
    if (end_x <= 0 || end_y <= 0 || x.dot >= picture->width || y.dot >= picture->height)
        return true;
    if (x.dot >= 0 && y.dot >= 0 && end_x <= picture->width && end_y <= picture->height) {
        uint32_t *corner = picture->dots + y.dot * picture->width + x.dot;
        if (end_x - x.dot == 1 && end_y - y.dot == 1)
            return *corner += picture->populations[node], true;
        if (!(x.cells | y.cells | side.cells)) {
            const uint32_t *first = picture->drawn_at[node];
            for (int64_t row = 0; first && row < side.dot; row++)
                memcpy(corner + row * picture->width, first + row * picture->width, side.dot * 4);
            if (first)
                return true;
            picture->drawn_at[node] = corner;
        }
    }
    if (level == LEAF_LEVEL)
        return draw_leaf(picture, picture->leaves + (size_t)node * LEAF, x, y), true;
    const uint32_t *quarters = picture->branches + (node - picture->leaf_count) * 4;
    Place xs[] = {x, further(x, sides[level - 1], picture->zoom)};
    Place ys[] = {y, further(y, sides[level - 1], picture->zoom)};
    for (int at = 0; at < 4; at++)
        if (!draw(picture, sides, quarters[at], level - 1, xs[at % 2], ys[at / 2]))
            return false;
    return true;
}

/* draw_tree(leaves, branches, populations, level, the root's corner, zoom, dots, width) */
static PyObject *draw_tree(PyObject *module, PyObject *arguments)
{
    Py_buffer b[4];
    Py_ssize_t width;
    long long x, y;
    int level, zoom;
    if (!PyArg_ParseTuple(arguments, "y*y*y*i(LL)iw*n", b, b + 1, b + 2, &level, &x, &y, &zoom,
                          b + 3, &width))
        return NULL;
    const long long far = 2LL << DEEPEST;
    Picture picture = {b[0].buf, b[1].buf, b[2].buf, b[3].buf, .width = width, .zoom = zoom};
    picture.leaf_count = b[0].len / (LEAF * 4), picture.count = b[2].len / 4;
    bool is_near = -far < x && x < far && -far < y && y < far && 0 < zoom && zoom < WIDE_DOT;
    if (b[3].len
        && require(is_near && LEAF_LEVEL < level && level <= DEEPEST && 0 < width
                       && width <= b[3].len / 4,
                   "a picture of a tree is out of range")
        && holds(b, picture.leaf_count, LEAF * 4) && holds(b + 2, picture.count, 4)
        && holds(b + 1, picture.count - picture.leaf_count, 16)
        && holds(b + 3, picture.height = b[3].len / 4 / width, width * 4)) {
        Place sides[DEEPEST + 1];
        for (int each = 0; each <= level; each++)
            sides[each] = place_of(1LL << each, zoom);
        if ((picture.drawn_at = calloc(picture.count + 1, sizeof *picture.drawn_at))) {
            bool is_sound;
            Py_BEGIN_ALLOW_THREADS
            is_sound = draw(&picture, sides, (uint32_t)picture.count - 1, level, place_of(x, zoom),
                            place_of(y, zoom));
            Py_END_ALLOW_THREADS
            require(is_sound, "a quarter does not exist");
        } else
            PyErr_NoMemory();
        free(picture.drawn_at);
    }
    return finish(b, 4, 0);
}

PyMethodDef quadtree_functions[] = {{"draw_tree", draw_tree, METH_VARARGS}, {NULL}};
