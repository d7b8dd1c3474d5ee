# shellcheck shell=bash
# Maps as C headers.

test_headers_of_different_maps_never_hide_each_other() {
    needs cc
    echo 1 | tl-convert --from csv -o 森.h
    echo 2,2 | tl-convert --from csv -o 海.h
    printf '#include "%s.h"\n' 森 海 森 > main.c
    echo 'int main(void) { return map_u68ee[0][0] * 100 + map_u6d77[0][1] * 10 + MAP_U6D77_WIDTH; }' >> main.c
    cc -std=c89 -Wall -Werror main.c
    exits 122 ./a.out
    echo 3 | tl-convert --from csv -o other/森.h
    echo '#include "other/森.h"' >> main.c
    exits 1 cc main.c
    says map_u68ee
}
