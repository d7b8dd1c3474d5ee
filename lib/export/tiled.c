/* Writing TMX, TMJ and Lua: a map with its own art as it is, any other as an export, or an edit
 * file. */
#include "tiled/tiled.h"
#include "export/export.h"
#include "tiled/emit_map.h"

static bool write_map(tl_writing *writing, tl_tiled_form form)
{
    const tl_write_options *options = writing->options;
    if (!options->edit_file && !tl_needs_export(writing))
        return tl_tiled_write_map(writing, writing->map, form);
    tl_export export;
    bool unchanged = false;
    bool ok = (options->edit_file ? tl_export_edit_file(&export, writing, &unchanged)
                                  : tl_export_map(&export, writing)) &&
              (unchanged || tl_tiled_write_map(writing, export.map, form));
    tl_export_free(&export);
    return ok;
}

bool tl_tmx_write(tl_writing *writing)
{
    return write_map(writing, TL_AS_TMX);
}

bool tl_tmj_write(tl_writing *writing)
{
    return write_map(writing, TL_AS_TMJ);
}

bool tl_lua_write(tl_writing *writing)
{
    return write_map(writing, TL_AS_LUA);
}
