/* A PNG's Adler-32 without reading its bytes, which would be a third of all the work. The checksum
 * is made of sums of bytes, plain and weighted by position. Those of a block's picture are taken
 * once, and then serve wherever the block lies. */
#include "render/painter.h"

enum { MODULUS = 65521 };

typedef struct {
    uint16_t taken, plain, by_row, by_column;
} byte_sums;

TL_VECTORIZED static byte_sums take_sums(const uint8_t *bytes, uint32_t row_bytes, uint32_t rows)
{
    uint64_t plain = 0;
    uint64_t by_row = 0;
    uint64_t by_column = 0;
    for (uint32_t y = 0; y < rows; y++, bytes += row_bytes) {
        uint32_t sum = 0;
        uint32_t weighted = 0;
        for (uint32_t i = 0; i < row_bytes; i++) {
            sum += bytes[i];
            weighted += i * bytes[i];
        }
        plain += sum;
        by_row += (uint64_t)y * sum;
        by_column += weighted;
    }
    return (byte_sums){1, (uint16_t)(plain % MODULUS), (uint16_t)(by_row % MODULUS),
                       (uint16_t)(by_column % MODULUS)};
}

bool tl_painter_checksum(tl_context *ctx, tl_painter *painter, tl_rect band, uint32_t *adler)
{
    const tl_view *view = painter->view;
    uint32_t rows = band.height;
    uint32_t count = band.width / view->block.columns;
    uint32_t height = view->block.rows;
    uint32_t period = view->block.columns * view->channels;
    uint64_t stride = ((uint64_t)count * period + 1) % MODULUS;
    uint64_t plain = 0;
    uint64_t by_position = 0;
    for (uint32_t top = 0; top < rows; top += height) {
        const uint32_t *looks = tl_painter_row(ctx, painter, band.x / view->block.columns,
                                               (band.y + top) / height, count);
        if (!looks)
            return false;
        uint64_t position = top * stride % MODULUS + 1;
        for (uint32_t x = 0; x < count; x++, position += period) {
            uint64_t *note = &TL_ITEM(painter->kept, tl_kept_block, looks[x]).note;
            byte_sums sums;
            memcpy(&sums, note, sizeof sums);
            if (!sums.taken) {
                const uint8_t *picture = tl_painter_picture(ctx, painter, looks[x]);
                if (!picture)
                    return false;
                sums = take_sums(picture, period, height);
                memcpy(note, &sums, sizeof sums);
            }
            plain += sums.plain;
            by_position += position * sums.plain + stride * sums.by_row + sums.by_column;
        }
        plain %= MODULUS;
        by_position %= MODULUS;
    }
    uint64_t low = (plain + 1) % MODULUS;
    *adler =
        (uint32_t)((rows * stride % MODULUS * low + MODULUS - by_position) % MODULUS << 16 | low);
    return true;
}
