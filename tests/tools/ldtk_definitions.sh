# shellcheck shell=bash
# Merging LDtk projects where one side changes definitions, and the other adds or paints instances.

# merge STATUS FILTER: ours is the base with FILTER. Theirs has added the level B, which is painted
# with the value 2 and has a chest.
merge() {
    needs jq
    jq --tab -n '{jsonVersion: "1.5.3", iid: "game", nextUid: 10, worldLayout: "Free", levels: [],
        defs: {tilesets: [], levelFields: [],
        enums: [{uid: 5, identifier: "Loot", values: [{id: "Gold"}, {id: "Key"}]}],
        entities: [{uid: 3, identifier: "Chest", width: 8, height: 8, fieldDefs: [
            {uid: 4, identifier: "loot", type: "F_Enum(5)", __type: "LocalEnum.Loot"}]}],
        layers: [{uid: 1, identifier: "Things", type: "Entities", gridSize: 8},
        {uid: 2, identifier: "Walls", type: "IntGrid", gridSize: 8,
        intGridValues: [{value: 1}, {value: 2}]}]}}' > base.ldtk
    printf '1,2,0,0\n0,0,0,0\n' > grid.csv
    quietly tl-automap base.ldtk --level B --grid grid.csv -o painted.ldtk
    jq --tab '.levels[0].layerInstances[0].entityInstances = [{__identifier: "Chest", iid: "c",
        defUid: 3, __grid: [0, 0], __pivot: [0, 0], px: [0, 0], width: 8, height: 8, fieldInstances: [
        {__identifier: "loot", __type: "LocalEnum.Loot", __value: "Key", defUid: 4}]}]'" | ${THEIRS:-.}" \
        painted.ldtk > theirs.ldtk
    jq --tab "$2" base.ldtk > ours.ldtk
    exits "$1" tl-merge base.ldtk theirs.ldtk ours.ldtk -o swapped.ldtk
    exits "$1" tl-merge base.ldtk ours.ldtk theirs.ldtk -o out.ldtk
}

layers() {
    jq -c ".levels[0].layerInstances | $1" out.ldtk
}

test_instances_take_new_names_and_sizes() {
    merge 0 '.defs.layers[1].identifier = "Rock" | .defs.enums[0].identifier = "Prize"
        | .defs.entities[0] |= (.identifier = "Box" | .width = 16
        | .fieldDefs[0] |= (.identifier = "prize" | .__type = "LocalEnum.Prize"))'
    equal "$(layers '[.[1].__identifier, (.[0].entityInstances[0] | .__identifier, .width,
        (.fieldInstances[0] | .__identifier, .__type))]')" '["Rock","Box",16,"prize","LocalEnum.Prize"]'
}

test_a_new_level_gets_new_layers_in_their_order() {
    merge 0 '.defs.layers |= [.[1], {uid: 8, identifier: "Water", type: "IntGrid", gridSize: 16}, .[0]]'
    equal "$(layers 'map(.__identifier)')" '["Walls","Water","Things"]'
    equal "$(layers '.[1] | [.__cWid, .__cHei, .intGridCsv]')" '[2,1,[0,0]]'
}

test_a_new_entity_gets_new_fields() {
    merge 0 '.defs.entities[0].fieldDefs += [{uid: 8, identifier: "open", __type: "Bool"}]'
    equal "$(layers '.[0].entityInstances[0].fieldInstances | map(.__value)')" '["Key",false]'
}

test_a_field_that_is_not_set_takes_a_new_default() {
    THEIRS='.levels[0].layerInstances[0].entityInstances[0].fieldInstances[0] +=
        {__value: null, realEditorValues: []}' \
        merge 0 '.defs.entities[0].fieldDefs[0].defaultOverride = {id: "V_String", params: ["Gold"]}'
    equal "$(layers '.[0].entityInstances[0].fieldInstances[0].__value')" '"Gold"'
}

test_instances_that_no_longer_fit_are_conflicts() {
    merge 1 'del(.defs.layers[1].intGridValues[1])'
    has stderr 'deleted the value 2'
    merge 1 '.defs.layers[1].gridSize = 16'
    has stderr 'changed the grid size'
    merge 1 'del(.defs.enums[0].values[1])'
    has stderr 'the enum value "Key"'
    merge 1 '.defs.entities[0].fieldDefs[0] += {type: "F_Int", __type: "Int"}'
    has stderr 'changed the type of the field'
}

test_a_disagreement_of_one_side_alone_is_left() {
    THEIRS='.levels[0].layerInstances[1] |= (.intGridCsv[0] = 7 | .__identifier = "Old")' \
        merge 0 '.defs.entities[0].identifier = "Box"'
    equal "$(layers '.[1] | [.__identifier, .intGridCsv[0]]')" '["Old",7]'
}
