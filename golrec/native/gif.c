#include "speedups.h"

PyMethodDef gif_functions[] = {{NULL}};
