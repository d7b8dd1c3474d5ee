/* The records that only the native files have. */
#include "native/tree.h"

#define RECORD tl_property
const tl_record tl_property_type_record = {"property type", sizeof(RECORD), 0,
                                           TL_FIELDS(TL_FIELD("type", TEXT, editor_type),
                                                     TL_FIELD("class", TEXT, class_name),
                                                     TL_FIELD("inherited", FLAG, inherited))};
#undef RECORD

#define RECORD tl_layer
const tl_record tl_layer_record = {"layer", sizeof(RECORD), 0,
                                   TL_FIELDS(TL_FIELD("name", TEXT, name))};
#undef RECORD

#define RECORD tl_stored_content
const tl_record tl_content_record = {"palette entry", sizeof(RECORD), 0,
                                     TL_FIELDS(TL_FIELD("value", COUNT, value, TL_NEEDED),
                                               TL_FIELD("code", WIDE, code), TL_TILE_FIELDS(0))};
