/* The write options that change a map's own art. */
#pragma once
#include "formats/format.h"

/* Calls `write` with writing->map, flattened and suited to Phaser as far as the options ask, and
 * saves the pictures that this has made beside the output. */
bool tl_write_reworked(tl_writing *writing, bool (*write)(tl_writing *writing));
