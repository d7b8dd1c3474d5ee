// The switches, the lists and the description of a cell. Text from the map goes only into text
// nodes, so it is never read as markup.
"use strict";

const MOST_RESULTS = 100;

function byId(id) {
    return document.getElementById(id);
}

function element(tag, className, ...children) {
    const made = document.createElement(tag);
    made.className = className;
    made.append(...children);
    return made;
}

function baseName(path) {
    return path.slice(path.lastIndexOf("/") + 1);
}

function propertyText({ properties }) {
    return properties.map(([name, value]) => `${name}=${value}`).join(", ");
}

class Panel {
    constructor(viewer) {
        this.viewer = viewer;
        this.world = viewer.world;
        this.refreshers = [];
        const { name, width, height, findings, objects } = this.world;
        document.title = byId("name").textContent = name;
        byId("size").textContent = `${width} × ${height}`;
        this.addSwitches();
        if (findings) this.listFindings(findings);
        byId("object-section").hidden = !objects.length;
        byId("search").oninput = () => this.search();
        byId("search").onkeydown = event => {
            if (event.key === "Enter") byId("results").querySelector("button")?.click();
        };
        this.search();
        byId("panel").open = !this.crowded();
        byId("panel").hidden = false;
    }

    crowded() {
        return matchMedia("(max-width: 640px)").matches;
    }

    coveredWidth() {
        const panel = byId("panel");
        return panel.open && !this.crowded() ? panel.offsetWidth + 2 * panel.offsetLeft : 0;
    }

    addSwitches() {
        const { switches } = this.viewer;
        const add = (group, name, isOn, turn) => {
            const box = Object.assign(element("input", ""), { type: "checkbox" });
            box.onchange = () => {
                turn(box.checked);
                this.viewer.switched();
            };
            this.refreshers.push(() => { box.checked = isOn(); });
            byId(group).append(element("label", "", box, name));
        };
        this.world.layers.forEach(({ name }, layer) => add(
            "layers", name || `layer ${layer + 1}`, () => !switches.hidden.has(layer),
            on => switches.hidden[on ? "delete" : "add"](layer)));
        add("layers", "transitions", () => switches.transitions,
            on => { switches.transitions = on; });
        for (const name of this.world.overlays) {
            add("overlays", name, () => switches.shown.has(name),
                on => switches.shown[on ? "add" : "delete"](name));
        }
    }

    refresh() {
        for (const refresh of this.refreshers) refresh();
    }

    // An entry of a list. Each click goes to the next of its places.
    entry(places, ...children) {
        const button = element("button", "", ...children);
        let clicks = 0;
        button.disabled = !places.length;
        button.onclick = () => {
            if (this.crowded()) byId("panel").open = false;
            this.viewer.jumpTo(places[clicks++ % places.length]);
        };
        return element("li", "", button);
    }

    listFindings(findings) {
        byId("finding-section").hidden = false;
        if (!findings.length) byId("finding-section").append(element("p", "dim", "None"));
        for (const { rule, severity, file, message, count, cells } of findings) {
            const tone = severity === "error" ? "error" : "warning";
            const title = `${severity}: ${rule}${count > 1 ? ` × ${count}` : ""}`;
            byId("findings").append(this.entry(cells, element("span", tone, title), message,
                element("span", "dim", baseName(file))));
        }
    }

    search() {
        const words = byId("search").value.toLowerCase().split(/\s+/);
        const found = this.world.objects.filter(object => {
            object.text ??= `${object.name} ${object.kind} ${propertyText(object)}`.toLowerCase();
            return words.every(word => object.text.includes(word));
        });
        byId("results").replaceChildren(...found.slice(0, MOST_RESULTS).map(object => this.entry(
            [object], element("bdi", "", object.name), " ",
            element("span", "dim", `${object.kind} ${object.x},${object.y}`))));
        byId("result-count").textContent = found.length > MOST_RESULTS ?
            `The first ${MOST_RESULTS} of ${found.length}` : found.length ? "" : "No match";
    }

    describe({ x, y }) {
        const rows = this.world.holds(x, y) ? this.cellRows(this.world.lookAt(x, y)) : [];
        for (const object of this.viewer.overlay.objects.at(x, y).slice(0, 10))
            rows.push([object.kind, `${object.name} ${propertyText(object)}`]);
        byId("cell").hidden = !rows.length;
        byId("cell").replaceChildren(element("strong", "", `${x},${y}`), ...rows.map(
            ([name, text]) => element("div", "", element("span", "dim", name), " ", text)));
    }

    cellRows(look) {
        const { world } = this, rows = [];
        const title = (layer, code) => `${world.layers[layer].tiles[code].name} (${code})`;
        world.layers.forEach(({ name }, layer) => {
            const tile = world.tile(look, layer), variant = world.variant(look, layer);
            if (layer && !tile) return;
            const facts = [tile ? title(layer, world.code(look, layer)) : "empty"];
            if (variant) facts.push(`variant ${variant}`);
            if (!layer) facts.push(`height ${tile?.height ?? 0}`);
            rows.push([name || `layer ${layer + 1}`, facts.join(", ")]);
            if (layer) return;
            world.eachOverlay(look, (terrain, frame) => rows.push(
                ["stack", `${title(0, terrain)} ${world.frameNames[frame]}, frame ${frame}`]));
        });
        const closed = Object.keys(SIDES).filter(side => !(world.sides(look) & SIDES[side]));
        if (closed.length)
            rows.push(["closed", closed.length === 4 ? "all sides" : closed.join(", ")]);
        return rows;
    }
}
