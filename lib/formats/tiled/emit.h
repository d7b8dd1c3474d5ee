/* Writing one structure as Tiled's XML or as its JSON. */
#ifndef TL_TILED_EMIT_H
#define TL_TILED_EMIT_H

#include "formats/export.h"

/* Start from {out, xml}. An element's values must come before its lists and children. */
typedef struct {
    tl_output *out;
    bool xml;
    unsigned depth;
    struct {
        const char *tag; /* NULL for a list that XML does not wrap */
        bool list, filled;
    } open[12];
} tl_emitter;

void tl_emit_element(tl_emitter *e, const char *tag);
/* A JSON array; in XML, an element `key` if `wrapped`, else nothing. */
void tl_emit_list(tl_emitter *e, const char *key, bool wrapped);
void tl_emit_end(tl_emitter *e);

/* Starts a value that the caller writes, and then closes with tl_emit_value_end. */
void tl_emit_key(tl_emitter *e, const char *key);
void tl_emit_value_end(tl_emitter *e);

void tl_emit_text(tl_emitter *e, const char *key, const char *text);
void tl_emit_int(tl_emitter *e, const char *key, int64_t number);
void tl_emit_flag(tl_emitter *e, const char *key, bool flag);
/* What XML tells by the tag. */
void tl_emit_type(tl_emitter *e, const char *type);
void tl_emit_properties(tl_emitter *e, const tl_property *properties, size_t count);

/* The values and the image of a tileset element. */
void tl_emit_sheet(tl_emitter *e, const char *name, const tl_tileset *tileset,
                   const tl_export_sheet *sheet, const tl_property *properties, size_t count);
void tl_emit_image(tl_emitter *e, const char *path, int64_t width, int64_t height);

typedef enum { TL_TILED_CSV, TL_TILED_BASE64, TL_TILED_ZLIB } tl_tiled_encoding;

/* The cells of a tile layer. */
bool tl_emit_cells(tl_emitter *e, tl_export *export, const tl_export_layer *layer,
                   tl_tiled_encoding encoding);

#endif
