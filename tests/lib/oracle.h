/* The autotile rules, spelled out the plain way, to test and time the library against. */
#ifndef TESTS_ORACLE_H
#define TESTS_ORACLE_H

#include <tileloom/autotile.h>

tl_stack oracle_stack(const tl_autotile_rules *rules, const uint8_t *ground, int width, int height,
                      int x, int y);

#endif
