// Unpacks what lib/page wrote. All that is drawn comes finished, as pieces of pixels.
"use strict";

const SCENE_PARTS = ["blocks", "pixels", "looks", "notes", "cells", "tints"];

async function unpack(name, index = 0) {
    const text = atob(document.querySelectorAll(`[data-parcel=${name}]`)[index].textContent);
    const bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
    const stream = new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"));
    return new Uint8Array(await new Response(stream).arrayBuffer());
}

function parseJson(bytes) {
    return JSON.parse(new TextDecoder().decode(bytes));
}

// Reads what tl_parcel_numbers and tl_parcel_grid wrote.
class Numbers {
    constructor(bytes) {
        this.bytes = bytes;
        this.at = 0;
    }

    next() {
        for (let number = 0, shift = 0; ; shift += 7) {
            const byte = this.bytes[this.at++];
            number |= (byte & 127) << shift;
            if (!(byte & 128)) return number >>> 0;
        }
    }

    list(count) {
        const list = new Uint32Array(count);
        for (let i = 0; i < count; i++) list[i] = this.next();
        return list;
    }

    grid(count) {
        let grid = new Uint16Array(count);
        for (let at = 0; at < count;) {
            const word = this.next(), number = word >>> 1;
            if (number > 65535 && grid instanceof Uint16Array) grid = new Uint32Array(grid);
            for (const end = at + (word & 1 ? this.next() : 1); at < end; at++) grid[at] = number;
        }
        return grid;
    }
}

// The picture of a map or a world, cut into blocks. Each block has a look, which is an earlier look
// with one more piece on top; look 0 is empty. Where maps overlap, a divider lies under the pieces
// of each, so that one map can be raised over the others.
class Scene {
    constructor(facts, [blocks, pixels, looks, notes, cells, tints]) {
        Object.assign(this, facts);
        this.columns = Math.ceil(this.width / this.blockWidth);
        this.rows = Math.ceil(this.height / this.blockHeight);
        this.blocks = new Numbers(blocks).grid(this.columns * this.rows);
        this.pixels = new Int32Array(pixels.buffer);
        this.notes = parseJson(notes);
        this.readLooks(new Numbers(looks));
        const sources = { cells: new Numbers(cells), tints: { bytes: tints, at: 0 } };
        this.maps = facts.maps.map(map => new Grid(this, map, sources));
        this.objects = this.maps.flatMap(map => map.objects);
        this.overlaps = this.maps.some(map => map.overlaps);
        this.giveKeys();
        this.raise(null);
        // The view counts in cells of the first map, from the top left of the later scene.
        this.unit = { x: this.maps[0].cellWidth, y: this.maps[0].cellHeight };
        this.shift = { x: 0, y: 0 };
    }

    // A map's key is its name in the address, which another map of that name does not share.
    giveKeys() {
        const counts = new Map();
        for (const map of this.maps) {
            const count = counts.get(map.name) ?? 0;
            map.key = count ? `${map.name}/${count + 1}` : map.name;
            counts.set(map.name, count + 1);
        }
    }

    mapCalled(key) {
        return this.maps.find(map => map.key === key);
    }

    // Puts one map on top, and the others in the world's order.
    raise(key) {
        const top = this.top = this.mapCalled(key);
        this.stack = top ? [...this.maps.filter(map => map !== top), top] : this.maps;
        for (const map of this.maps) map.knownPile = null;
    }

    readLooks(numbers) {
        const pieceCount = numbers.next();
        this.lookCount = numbers.next();
        this.pieces = Array.from({ length: pieceCount }, (_, number) => {
            const read = () => numbers.next();
            return {
                x: read(), y: read(), width: read(), height: read(), first: read(), stride: read(),
                next: read() ^ number, milliseconds: read(), toggle: read(),
            };
        });
        this.looks = numbers.list(2 * (this.lookCount - 1));
    }

    under(look) {
        return this.looks[2 * look - 2];
    }

    // Negative for a divider.
    topPiece(look) {
        return this.looks[2 * look - 1] - this.maps.length;
    }

    mapOfDivider(look) {
        return this.maps[this.looks[2 * look - 1]];
    }

    alignWith(other) {
        const along = (axis, i) =>
            other.anchor[i] / other.unit[axis] - this.anchor[i] / this.unit[axis];
        this.shift = { x: along("x", 0), y: along("y", 1) };
    }

    // From the picture's pixels to the view's cells, and back.
    toView({ x, y }) {
        return { x: x / this.unit.x + this.shift.x, y: y / this.unit.y + this.shift.y };
    }

    fromView({ x, y }) {
        return { x: (x - this.shift.x) * this.unit.x, y: (y - this.shift.y) * this.unit.y };
    }

    boxToView([left, top, right, bottom]) {
        const from = this.toView({ x: left, y: top }), to = this.toView({ x: right, y: bottom });
        return [from.x, from.y, to.x, to.y];
    }

    // The cell that the picture shows at a point: of the highest map that has anything there, as in
    // scene/overlaps.h. Off a lone map there are cells too, but not off a world.
    cellAt(point) {
        const cells = this.stack.map(map => map.cellAt(point));
        return cells.findLast(cell => cell.isFilled()) ?? cells.findLast(cell => cell.isOnMap()) ??
            (this.isWorld ? null : cells[0]);
    }

    // The notes on a map's pieces in the block under a point, from the bottom up.
    notesAt(map, { x, y }) {
        let notes = [];
        if (x < 0 || y < 0 || x >= this.width || y >= this.height) return notes;
        const row = Math.floor(y / this.blockHeight), column = Math.floor(x / this.blockWidth);
        for (let look = this.blocks[row * this.columns + column]; look; look = this.under(look)) {
            if (this.topPiece(look) >= 0) notes.unshift(this.notes[this.topPiece(look)]);
            else if (this.mapOfDivider(look) === map) break;
            else notes = [];
        }
        return notes.filter(Boolean);
    }
}

// The page's facts, with its scenes: the only one, or the later and then the earlier.
async function loadPage() {
    const page = parseJson(await unpack("facts"));
    page.scenes = await Promise.all(page.scenes.map(async (facts, index) =>
        new Scene(facts, await Promise.all(SCENE_PARTS.map(name => unpack(name, index))))));
    page.scenes[1]?.alignWith(page.scenes[0]);
    for (const parcel of document.querySelectorAll("[data-parcel]")) parcel.remove();
    return page;
}
