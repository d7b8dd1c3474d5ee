// The card that describes a cell: the one that is pinned, or else the one under the pointer. Text
// from the map goes only into text nodes, here and in the panel, so it is never read as markup.
"use strict";

const MOST_CARD_ITEMS = 10;
const CARD_GAP = 12;
const LEAST_ROOM = 72; // pixels that the card leaves to what it describes
const FLIPS = [[8, "flipped across"], [4, "flipped down"], [2, "turned"], [1, "turned by 120°"]];

function byId(id) {
    return document.getElementById(id);
}

function element(tag, className, ...children) {
    const made = document.createElement(tag);
    made.className = className;
    made.append(...children);
    return made;
}

function counted(count, noun) {
    return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

function stepText({ entry, index }) {
    return entry.areas.length > 1 ? `${index + 1} of ${entry.areas.length}` : "";
}

function joined(lists) {
    return lists.flatMap((parts, i) => i ? [", ", ...parts] : parts);
}

// As the page writes a position, and as the search reads one.
function placeText(cell) {
    return cell.map.scene.isWorld ? `${cell} ${cell.map.name}` : `${cell}`;
}

// Text that leads to a pin.
class Link {
    constructor(text, pin) {
        Object.assign(this, { text, pin });
    }

    toString() {
        return this.text;
    }
}

// A value of an object on this map, as texts and links.
function valueParts(value, map) {
    if (typeof value !== "object" || !value) return [String(value)];
    if (Array.isArray(value))
        return ["[", ...joined(value.map(item => valueParts(item, map))), "]"];
    if (!("@link" in value)) return ["{", ...propertyParts(Object.entries(value), map), "}"];
    const object = map.objectWithId(value["@link"]);
    return [!object ? "an object that is not on this page" : new Link(
        `${object.name || object.kind} ${placeText(object.cell)}`, { area: object.cell, object })];
}

function propertyParts(properties, map) {
    return joined(properties.map(([name, value]) => [`${name}=`, ...valueParts(value, map)]));
}

function propertyTexts({ properties, cell }) {
    return properties.map(property => propertyParts([property], cell.map).join(""));
}

function tileText({ name, id, kind, code, flips }) {
    const title = id === undefined ? name ?? "no such tile" : `${name} #${id}`;
    return [`${title}${kind ? ` ${kind}` : ""}${code === undefined ? "" : ` (${code})`}`,
        ...FLIPS.filter(([bit]) => flips & bit).map(([, text]) => text)];
}

// Each row is a name, a text or a list of texts and links, and perhaps a tone.
function tileRows({ map, x, y }) {
    const sort = map.sortAt(x, y), notes = map.scene.notesAt(map, map.middle(x, y)), rows = [];
    map.layers.forEach(({ title }, layer) => {
        const tile = map.tile(sort, layer);
        const variant = notes.find(note => note.layer === layer)?.variant;
        if (tile) {
            rows.push([title, [...tileText(tile), ...variant ? [`variant ${variant}`] : [],
                ...!layer && "height" in tile ? [`height ${tile.height}`] : []].join(", ")]);
        }
        for (const { name, code, masks, frame } of layer ? [] : notes.filter(note => note.masks))
            rows.push(["stack", `${name} (${code}) ${masks}, frame ${frame}`]);
    });
    rows.push(...abridged(map.stampLayers.flatMap(layer =>
        map.stampsAt(layer, x, y).map(tile => [layer.name, tileText(tile).join(", ")]))));
    if (!rows.length) rows.push(["tiles", "none"]);
    const closed = Object.keys(SIDES).filter(side => !(map.sides(sort) & SIDES[side]));
    if (closed.length) rows.push(["closed", closed.length === 4 ? "all sides" : closed.join(", ")]);
    const tint = map.tint?.[y * map.width + x];
    const hex = shift => (tint >> shift & 255).toString(16).padStart(2, "0");
    if (map.tint) rows.push(["tint", hex(0) + hex(8) + hex(16)]);
    if (map.origin.some(Boolean))
        rows.push(["in the editor", `${x + map.origin[0]},${y + map.origin[1]}`]);
    return rows;
}

function objectRows({ map, x, y }, chosen) {
    const middle = map.middle(x, y), spot = [middle.x, middle.y, middle.x, middle.y];
    const isHere = object => object.x === x && object.y === y ||
        object.closed && boxesMeet(object.box, spot) &&
            encloses(object.outline, middle.x, middle.y);
    return map.objects.filter(isHere).sort((a, b) => (b === chosen) - (a === chosen)).map(
        ({ kind, name, properties }) => [kind, [`${name} `, ...propertyParts(properties, map)]]);
}

// The cells of the other maps in the same place, from the top down.
function pileRows(cell) {
    const others = cell.map.pile.filter(map => map !== cell.map).reverse()
        .map(map => map.cellAt(middleOf(cell.box))).filter(area => area.isOnMap());
    const links = others.map(area => [new Link(area.map.name, { area })]);
    return links.length ? [["also here", joined(links)]] : [];
}

function abridged(rows) {
    const more = rows.length - MOST_CARD_ITEMS;
    return more > 0 ? [...rows.slice(0, MOST_CARD_ITEMS), ["and", `${more} more`]] : rows;
}

class Card {
    constructor(viewer) {
        this.viewer = viewer;
        this.element = byId("cell");
        this.pin = null; // {area}, and the `object`, or the `entry` and `index`, that led there
        this.pointer = null; // the point of the window where the mouse rests
        this.area = null; // what is described and framed; set by update
        byId("cell-close").onclick = () => this.close();
        byId("cell-previous").onclick = () => viewer.panel.entries.step(-1);
        byId("cell-next").onclick = () => viewer.panel.entries.step(1);
    }

    // A card never describes what the picture hides.
    setPin(pin) {
        if (pin?.area.cover) this.viewer.raise(pin.area.map.key);
        this.pin = pin;
        if (pin) this.element.hidden = false; // so that a Tab before the next frame reaches it
        this.viewer.panel.entries.refresh();
        this.viewer.redraw();
    }

    close() {
        if (this.element.contains(document.activeElement)) this.viewer.canvas.focus();
        this.pointer = null;
        this.setPin(null);
    }

    hover(point) {
        const cell = point && this.viewer.pinAt(point).area;
        this.pointer = point;
        if (!this.pin && !(cell && this.area?.holds(cell))) this.viewer.redraw();
    }

    // Call for each frame: the view may have brought another cell under the pointer.
    update() {
        const { viewer, pin } = this, { scene } = viewer;
        const area = (pin ?? (this.pointer && viewer.pinAt(this.pointer)))?.area;
        const { fillings } = this, key = [pin, scene, area?.map, area?.x, area?.y];
        if (!fillings?.every((part, i) => part === key[i])) this.element.hidden = !this.fill(area);
        this.fillings = key;
        this.area = this.element.hidden ? null : area;
        if (this.area) this.place(viewer.boxInWindow(area));
    }

    // A link to another map's cell in the same place leaves the view where it is.
    nodeOf(part) {
        if (!(part instanceof Link)) return part;
        const { viewer } = this, { pin } = part, button = element("button", "link", part.text);
        button.onclick = () => {
            this.element.focus(); // the button is about to go
            if (pin.object) return viewer.jumpTo(pin);
            viewer.raise(pin.area.map.key);
            this.setPin(pin);
        };
        return button;
    }

    // False if there is nothing to say.
    fill(area) {
        if (!area) return false;
        const { viewer, pin } = this, { scene } = viewer, entry = pin?.entry;
        const cell = viewer.onThisSide(area);
        const rows = !cell?.isCell() ? [] : [
            ...pileRows(cell),
            ...abridged(viewer.panel.entries.at(cell).filter(other => other !== entry)
                .map(({ title, message, tone }) => [title, message, tone])),
            ...abridged(objectRows(cell, pin?.object)),
            ...cell.isOnMap() ? tileRows(cell) : []];
        if (!rows.length && !pin) return false;
        const { map } = cell ?? area;
        const remarks = [scene.isWorld && map.name, !cell?.isOnMap() && "off the map",
            cell?.cover && `under ${cell.cover.name}`,
            viewer.page.changes && area.isCell() && (viewer.side ? "before" : "after")];
        byId("cell-place").textContent = cell ?? area;
        byId("cell-map").textContent = remarks.filter(Boolean).join(", ");
        byId("cell-rows").replaceChildren(...rows.map(([name, text, tone = "dim"]) =>
            element("div", "", element("span", tone, name), " ",
                element("bdi", "", ...[text].flat().map(part => this.nodeOf(part))))));
        byId("cell-stepper").hidden = !entry;
        byId("cell-step").textContent = entry ? stepText(pin) : "";
        byId("cell-why").replaceChildren(...entry ? entryText(entry) : []);
        this.element.classList.toggle("pinned", Boolean(pin));
        this.element.setAttribute("aria-live", pin ? "polite" : "off");
        return true;
    }

    // The box of the window that it may use, and the size that it would like there.
    measure() {
        const free = this.viewer.freeBox();
        const [left, top, right] = [free[0] + CARD_GAP, free[1] + CARD_GAP, free[2] - CARD_GAP];
        const bottom = Math.min(free[3], byId("tools").getBoundingClientRect().top) - CARD_GAP;
        Object.assign(this.element.style,
            { left: 0, maxWidth: `${Math.min(right - left, 340)}px`, maxHeight: "" });
        const { width, height } = this.element.getBoundingClientRect();
        return { left, top, right, bottom, width, height };
    }

    // The box of the window that the whole card leaves to what is pinned: beside it or under it.
    roomLeft() {
        this.update();
        const { left, top, right, bottom, width, height } = this.measure();
        const beside = right - width - CARD_GAP - left, under = bottom - height - CARD_GAP - top;
        return under > Math.max(beside, LEAST_ROOM) ? [left, bottom - under, right, bottom] :
            [left, top, left + Math.max(beside, LEAST_ROOM), bottom];
    }

    // Whether it has had to shrink, or it or the tools cover what it describes.
    isCramped() {
        this.update();
        const covers = node => {
            const { left, top, right, bottom } = node.getBoundingClientRect();
            return boxesMeet([left, top, right, bottom], this.viewer.boxInWindow(this.area));
        };
        return this.element.scrollHeight > this.element.clientHeight ||
            [this.element, byId("tools")].some(covers);
    }

    // Goes into a corner that leaves its cell in view, shrinking if none has room for it all.
    place([cellLeft, cellTop, cellRight, cellBottom]) {
        const { style } = this.element;
        const { left, top, right, bottom, width, height } = this.measure();
        const rooms = [
            [Math.max(cellRight + CARD_GAP, left), top, right, bottom],
            [left, top, right, Math.min(cellTop - CARD_GAP, bottom)],
            [left, top, Math.min(cellLeft - CARD_GAP, right), bottom],
            [left, Math.max(cellBottom + CARD_GAP, top), right, bottom],
        ];
        const share = room => clamp((room[2] - room[0]) / width, 0, 1) ** 2 *
            clamp((room[3] - room[1]) / height, 0, 1);
        const best = rooms.reduce((a, b) => share(b) > share(a) ? b : a);
        // A cell that fills the window cannot be spared.
        const cramped = best[2] - best[0] < Math.min(width, 120) || best[3] - best[1] < 44;
        const room = cramped ? [left, top, right, bottom] : best;
        style.maxWidth = `${Math.min(room[2] - room[0], Math.ceil(width))}px`;
        style.maxHeight = `${room[3] - room[1]}px`;
        const size = this.element.getBoundingClientRect();
        style.left = `${room === rooms[2] ? room[0] : room[2] - size.width}px`;
        style.top = `${room === rooms[3] ? room[3] - size.height : room[1]}px`;
    }
}
