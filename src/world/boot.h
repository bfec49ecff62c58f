/* The world as it is before the program runs. */
#ifndef BC2C_WORLD_BOOT_H
#define BC2C_WORLD_BOOT_H

#include "world/world.h"

/* Enters the classes, methods and constants of the booted VM. */
void boot_import(World *world);

#endif
