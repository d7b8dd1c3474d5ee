/* One layer as bare bytes. */
#include "formats/format.h"

bool tl_raw_read(tl_reading *reading)
{
    const tl_input *input = reading->input;
    uint32_t width = reading->options->width;
    uint32_t height = reading->options->height;
    if (!width || !height)
        return tl_bad_call(
            reading->ctx,
            "a raw map does not record its size; give tl_read_options.width and height");
    if ((uint64_t)width * height != input->size)
        return tl_fail(
            reading->ctx, tl_in(input->name),
            "there are %zu bytes, but %ux%u cells take %llu; correct tl_read_options.width",
            input->size, width, height, (unsigned long long)width * height);
    if (!tl_start_map(reading, tl_in(input->name), width, height, 1, 1, input->size))
        return false;
    memcpy(reading->map->layers[0].cells, input->bytes, input->size);
    return true;
}

bool tl_raw_write(tl_writing *writing)
{
    unsigned layer = 0;
    uint32_t most = 0;
    if (!tl_choose_layer(writing, false, UINT8_MAX, &layer, &most))
        return false;
    tl_put(writing->out, writing->map->layers[layer].cells, tl_map_area(writing->map));
    return true;
}
