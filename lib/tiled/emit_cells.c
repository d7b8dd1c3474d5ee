/* Writing cells in each of Tiled's encodings. */
#include "base/base64.h"
#include "base/escape.h"
#include "base/parallel.h"
#include "tiled/emit_parts.h"
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

enum { GZIP_BITS = MAX_WBITS + 16, USUAL_MEMORY = 8, USUAL_ZSTD_LEVEL = 6, PIECE = 1 << 14 };

void tl_tiled_row(const tl_tiled_cells *cells, int64_t y, uint32_t *gids)
{
    const tl_map *map = cells->map;
    tl_box box = cells->box;
    tl_box on = tl_box_shared((tl_box){box.left, y, box.right, y + 1},
                              (tl_box){0, 0, map->width, map->height});
    if (!cells->gids || tl_box_empty(on) || on.right - on.left < box.right - box.left)
        memset(gids, 0, (size_t)(box.right - box.left) * sizeof *gids);
    if (!cells->gids || tl_box_empty(on))
        return;
    size_t count = (size_t)(on.right - on.left);
    gids += on.left - box.left;
    tl_map_values(map, cells->layer, (uint32_t)on.left, (uint32_t)y, count, gids);
    for (size_t i = 0; i < count; i++)
        gids[i] = cells->gids[gids[i]];
}

typedef struct {
    tl_base64 text;
    z_stream zlib;
    ZSTD_CCtx *zstd;
} packer;

/* With Tiled's own settings, so that cells that have not changed keep their text. */
static bool start_packing(packer *p, const tl_tiled_cells *cells, uint64_t size)
{
    if (cells->encoding == TL_AS_ZSTD)
        return (p->zstd = ZSTD_createCCtx()) &&
               !ZSTD_isError(
                   ZSTD_CCtx_setParameter(p->zstd, ZSTD_c_compressionLevel,
                                          cells->level < 0 ? USUAL_ZSTD_LEVEL : cells->level)) &&
               !ZSTD_isError(ZSTD_CCtx_setPledgedSrcSize(p->zstd, size));
    return cells->encoding < TL_AS_ZLIB ||
           deflateInit2(&p->zlib, TL_MIN(cells->level, Z_BEST_COMPRESSION), Z_DEFLATED,
                        cells->encoding == TL_AS_GZIP ? GZIP_BITS : MAX_WBITS, USUAL_MEMORY,
                        Z_DEFAULT_STRATEGY) == Z_OK;
}

static bool pack(packer *p, tl_cell_encoding encoding, const void *bytes, size_t size, bool last)
{
    uint8_t piece[PIECE];
    ZSTD_inBuffer in = {bytes, size, 0};
    p->zlib.next_in = bytes;
    p->zlib.avail_in = (uInt)size;
    if (encoding == TL_AS_BASE64)
        tl_base64_put(&p->text, bytes, size);
    for (bool more = encoding != TL_AS_BASE64; more;) {
        ZSTD_outBuffer made = {piece, sizeof piece, 0};
        if (encoding == TL_AS_ZSTD) {
            size_t left =
                ZSTD_compressStream2(p->zstd, &made, &in, last ? ZSTD_e_end : ZSTD_e_continue);
            if (ZSTD_isError(left))
                return false;
            more = last ? left > 0 : in.pos < size;
        } else {
            p->zlib.next_out = piece;
            p->zlib.avail_out = sizeof piece;
            more = deflate(&p->zlib, last ? Z_FINISH : Z_NO_FLUSH) == Z_OK && !p->zlib.avail_out;
            made.pos = sizeof piece - p->zlib.avail_out;
        }
        tl_base64_put(&p->text, piece, made.pos);
    }
    return true;
}

static bool put_base64(const tl_tiled_cells *cells, uint32_t *row, size_t width, tl_output *out)
{
    tl_box box = cells->box;
    packer p = {{.out = out}};
    bool ok = start_packing(&p, cells, (uint64_t)(box.bottom - box.top) * width * 4);
    for (int64_t y = box.top; ok && y < box.bottom && tl_output_ok(out); y++) {
        tl_tiled_row(cells, y, row);
        for (size_t x = 0; __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ && x < width; x++)
            row[x] = __builtin_bswap32(row[x]);
        ok = pack(&p, cells->encoding, row, width * 4, y + 1 == box.bottom);
    }
    tl_base64_end(&p.text);
    deflateEnd(&p.zlib);
    ZSTD_freeCCtx(p.zstd);
    return ok;
}

typedef struct {
    tl_tiled_cells *const *cells;
    tl_pool *pools; /* for each, until the main pool can be used again */
} packing;

static bool pack_one(tl_context *ctx, void *user, TL_UNUSED unsigned worker, size_t task)
{
    const packing *p = user;
    tl_tiled_cells *cells = p->cells[task];
    const size_t width = (size_t)(cells->box.right - cells->box.left);
    TL_FREED uint32_t *row = tl_alloc(ctx, width, sizeof *row);
    tl_output *out = row ? tl_output_memory(ctx) : NULL;
    if (!out)
        return false;
    const bool ok = put_base64(cells, row, width, out) || tl_no_memory(ctx);
    return (cells->packed = tl_output_text(out, &p->pools[task])) && ok;
}

bool tl_tiled_pack_cells(tl_context *ctx, tl_pool *pool, const tl_buffer *all)
{
    const size_t count = TL_ITEMS(*all, tl_tiled_cells *);
    if (tl_worker_count(ctx, count) < 2)
        return true;
    packing p = {all->data, tl_pool_alloc(ctx, pool, count, sizeof *p.pools)};
    bool ok =
        p.pools && tl_run_tasks(ctx, &(tl_tasks){count, tl_worker_count(ctx, count), &p, pack_one});
    for (size_t i = 0; p.pools && i < count; i++) {
        ok = ok && (p.cells[i]->packed = tl_pool_copy(ctx, pool, p.cells[i]->packed));
        tl_pool_free(&p.pools[i]);
    }
    return ok;
}

static void put_spaced(tl_output *out, const uint32_t *row, size_t width)
{
    char text[4096];
    char *end = text;
    for (size_t x = 0; x < width; x++) {
        end = tl_format_index(stpcpy(end, ", "), row[x]);
        if (end > text + sizeof text / 2 || x + 1 == width) {
            tl_put(out, text, (size_t)(end - text));
            end = text;
        }
    }
}

static void put_numbers(const tl_tiled_cells *cells, uint32_t *row, size_t width, unsigned depth,
                        tl_output *out)
{
    bool spaced = cells->layout == TL_ROWS_SPACED;
    for (int64_t y = cells->box.top; y < cells->box.bottom && tl_output_ok(out); y++) {
        tl_tiled_row(cells, y, row);
        if (cells->encoding == TL_AS_ELEMENTS) {
            for (size_t x = 0; x < width; x++)
                tl_printf(out, row[x] ? "\n%*s<tile gid=\"%u\"/>" : "\n%*s<tile/>", (int)depth + 1,
                          "", row[x]);
            continue;
        }
        if (cells->layout == TL_ROWS_TIGHT)
            tl_puts(out, y > cells->box.top ? "," : "");
        else if (y > cells->box.top || !spaced)
            tl_printf(out, "%s\n%*s", y > cells->box.top ? "," : "",
                      spaced ? 4 * ((int)depth + 1) : 0, "");
        tl_put_indices(out, row, spaced ? 1 : width);
        if (spaced)
            put_spaced(out, row + 1, width - 1);
    }
}

bool tl_tiled_put_cells(tl_context *ctx, const tl_tiled_cells *cells, unsigned depth,
                        tl_output *out)
{
    const bool xml = cells->form == TL_AS_TMX;
    const bool lua = cells->form == TL_AS_LUA;
    size_t width = (size_t)(cells->box.right - cells->box.left);
    TL_FREED uint32_t *row = tl_alloc(ctx, width, sizeof *row);
    bool ok = row != NULL;
    if (ok && cells->encoding >= TL_AS_BASE64) {
        tl_puts(out, xml ? "\n   " : "\"");
        if (cells->packed)
            tl_puts(out, cells->packed);
        else
            ok = put_base64(cells, row, width, out) || tl_no_memory(ctx);
        tl_puts(out, xml ? "\n  " : "\"");
    } else if (ok) {
        tl_puts(out, xml ? "" : lua ? "{" : "[");
        put_numbers(cells, row, width, depth, out);
        tl_printf(out,
                  xml   ? "\n%*s"
                  : lua ? "%*s}"
                        : "%*s]",
                  cells->encoding == TL_AS_CSV ? 0 : (int)depth, "");
    }
    return ok;
}
