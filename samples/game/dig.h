/* A map that the player can change. This is the only part of the game that needs libtileloom. */
#ifndef DIG_H
#define DIG_H

#include <tileloom/reader.h>

/* Without the library this is 0, and the compiler drops every call of what follows. */
#ifndef CAN_DIG
#define CAN_DIG 0
#endif

typedef struct diggings diggings;

/* Sets `*looks`, which serve as a cache does. Dies if a file is wrong. */
diggings *diggings_open(const char *map, const char *tileset, tl_tlc *looks);
/* Accepts NULL. */
void diggings_free(diggings *d);

/* Gives a cell the ground that its tile's property "dug" names, if any, and renews `*looks`. */
void diggings_dig(diggings *d, uint32_t x, uint32_t y, tl_tlc *looks);

/* A code as it is drawn, after the tileset's rules. Layers count from 0. */
uint32_t diggings_code(const diggings *d, uint32_t layer, uint32_t x, uint32_t y);

#endif
