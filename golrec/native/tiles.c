#include "speedups.h"

PyMethodDef tile_functions[] = {{NULL}};
