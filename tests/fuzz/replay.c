/* Runs the fuzz target once on each named file and on each of its truncations, without libFuzzer.
 */
#include "base/input.h"
#include "target.h"
#include <stdio.h>

int main(int argc, char **argv)
{
    tl_context ctx = {0};
    for (int i = 1; i < argc; i++) {
        tl_input input;
        if (!tl_input_open(&ctx, argv[i], &input)) {
            fprintf(stderr, "%s: %s\n", argv[i], ctx.error.text);
            return 2;
        }
        for (size_t size = 0; size <= input.size; size++)
            LLVMFuzzerTestOneInput(input.bytes, size);
        tl_input_free(&input);
    }
    return argc < 2;
}
