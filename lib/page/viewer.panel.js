// The panel: a sheet at the foot of a narrow window, or else a column at the left.
"use strict";

// Which layers and overlays are on. A layer's key is its name in the address.
class Switches {
    constructor({ scenes, findings, changes, start }) {
        this.layers = new Map();
        const toggles = scenes.flatMap(scene => scene.toggles.slice(1));
        for (const toggle of toggles) {
            if (toggle.transitions) continue;
            toggle.title = toggle.name || (toggle.layer ? `layer ${toggle.layer}` : "unnamed");
            toggle.key = toggle.layer && !changes ? String(toggle.layer) :
                `${toggle.shown ? "." : "~"}${toggle.title.replaceAll(",", ";")}`;
            if (!this.layers.has(toggle.key)) this.layers.set(toggle.key, toggle);
        }
        const transitions = toggles.find(toggle => toggle.transitions);
        const own = [scenes[0].isWorld && "maps", findings && "findings", changes && "changes"]
            .filter(Boolean);
        this.hasTransitions = Boolean(transitions);
        this.overlays = ["grid", "codes", "collision", "heights", "objects", "labels", ...own];
        this.usual = {
            hide: [...this.layers.values()].filter(({ shown }) => !shown).map(({ key }) => key),
            show: [...start.shown, ...own],
            transitions: transitions?.shown ?? 1,
        };
    }

    read(url) {
        const list = key => new Set(url.get(key)?.split(",").filter(Boolean) ?? this.usual[key]);
        this.hidden = list("hide");
        this.shown = list("show");
        this.transitions = Number(url.get("transitions") || this.usual.transitions) !== 0;
    }

    toString() {
        const list = set => [...set].map(encodeURIComponent);
        const { hidden, shown, transitions } = this;
        return `hide=${list(hidden)}&show=${list(shown)}&transitions=${+transitions}`;
    }

    isOn(toggle) {
        return toggle.transitions ? this.transitions : !this.hidden.has(toggle.key);
    }

    // The indices of a map's layers that are on.
    layersOn({ scene, layers }) {
        return [...layers.keys()].filter(layer => scene.toggles.some((toggle, i) =>
            i && this.isOn(toggle) && (scene.maps.length > 1 ?
                toggle.name === layers[layer].name : toggle.layer === layer + 1)));
    }
}

class Panel {
    constructor(viewer) {
        const { name, scenes: [scene], changes, findings, list, next } = viewer.page;
        const [map] = scene.maps;
        this.viewer = viewer;
        this.element = byId("panel");
        this.refreshers = [];
        this.entries = new Entries(viewer);
        this.search = new Search(viewer);
        const isLevel = !scene.isWorld && !changes && !list && map.name !== name;
        document.title = byId("name").textContent = isLevel ? `${map.name} in ${name}` : name;
        byId("size").textContent =
            scene.isWorld ? counted(scene.maps.length, "map") : `${map.width} × ${map.height}`;
        this.addSwitches();
        this.addLegend();
        const has = { changes, entries: changes ?? findings, motion: viewer.moves, list, next };
        byId("to-list").href = list;
        byId("to-next").href = next;
        for (const part of document.querySelectorAll("[data-needs]"))
            part.hidden = !has[part.dataset.needs];
        this.tabs = [...byId("tabs").children];
        for (const tab of this.tabs) tab.onclick = () => this.show(tab.id.slice("tab-".length));
        byId("fold").onclick = () => this.setOpen(!this.isOpen);
        this.show(has.entries ? "entries" : "layers");
        this.setOpen(!matchMedia("(max-width: 640px), (max-height: 440px)").matches);
        this.element.hidden = false;
    }

    setOpen(open) {
        this.isOpen = open;
        this.element.classList.toggle("open", open);
        byId("fold").setAttribute("aria-expanded", open);
        if (this.viewer.panel) this.viewer.resized();
    }

    show(name) {
        for (const tab of this.tabs) {
            const chosen = tab.id === `tab-${name}`;
            tab.setAttribute("aria-selected", chosen);
            byId(tab.getAttribute("aria-controls")).hidden = !chosen;
        }
        if (!this.isOpen) this.setOpen(true);
        if (name !== "search") return;
        this.search.box.select();
        this.search.box.focus();
    }

    // The box of the window that it leaves to the map.
    freeBox() {
        const { top, right, bottom } = this.element.getBoundingClientRect();
        if (matchMedia("(max-width: 640px) and (orientation: portrait)").matches)
            return [0, 0, innerWidth, top];
        return this.isOpen ? [right, 0, innerWidth, innerHeight] :
            [0, bottom, innerWidth, innerHeight];
    }

    addSwitch(group, name, isOn, turn) {
        const box = Object.assign(element("input", ""), { type: "checkbox" });
        box.onchange = () => {
            turn(box.checked);
            this.viewer.switched();
        };
        this.refreshers.push(() => { box.checked = isOn(); });
        return byId(group).appendChild(element("label", "", box, element("bdi", "", name)));
    }

    addSwitches() {
        const { switches, terrains } = this.viewer;
        for (const { key, title } of switches.layers.values()) {
            const twin = key[0] === "~" && switches.layers.has(`.${key.slice(1)}`);
            this.addSwitch("layers", twin ? `${title} (hidden)` : title,
                () => !switches.hidden.has(key),
                on => switches.hidden[on ? "delete" : "add"](key));
        }
        if (switches.hasTransitions) {
            this.addSwitch("layers", "transitions", () => switches.transitions,
                on => { switches.transitions = on; });
        }
        this.zoomNotes = new Map();
        for (const name of switches.overlays) {
            if (name === "heights" && !terrains.some(({ heights }) => heights.length)) continue;
            const label = this.addSwitch("overlays", name, () => switches.shown.has(name),
                on => switches.shown[on ? "add" : "delete"](name));
            this.zoomNotes.set(name, label.appendChild(element("small", "warning")));
        }
    }

    addLegend() {
        const add = (shape, color, text) => {
            const swatch = element("i", `swatch ${shape}`);
            swatch.style.color = color;
            byId("legend").append(element("li", "", swatch, text));
        };
        const { findings, changes } = this.viewer.page;
        for (const [kind, color] of [...KIND_COLORS, ["other object", "#fff"]])
            add("dot", color, kind);
        if (this.viewer.scene.overlaps) add("ring", "#fff", "under a map");
        add("wash", "#ff303090", "blocked cell");
        add("side", "#ff3030", "closed side");
        if (this.zoomNotes.has("heights")) add("slope", "", "low to high");
        for (const tone of findings ? ["error", "warning"] : changes ? ["change"] : [])
            add("frame", TONE_COLORS[tone], tone);
        if (findings ?? changes)
            add("current", TONE_COLORS[changes ? "change" : "error"], "current");
        add("frame", "#fff", "the card’s cell");
    }

    refresh() {
        for (const refresh of this.refreshers) refresh();
    }

    // Says which switches are on, and yet show nothing or not all at this zoom.
    noteZoom(frame) {
        const { scene: { maps: [map] }, switches } = this.viewer;
        for (const [name, note] of this.zoomNotes) {
            const lacks = switches.shown.has(name) &&
                cellSize(map, frame) < leastCellSize(name, map);
            setText(note, !lacks ? "" : name === "heights" ?
                "zoom in for numbers" : "zoom in to see");
        }
    }
}

function setText(node, text) {
    if (node.textContent !== text) node.textContent = text;
}
