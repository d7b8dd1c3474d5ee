// Unpacks what page.c and page_facts.c wrote. Every stack comes finished: the page never looks at
// a cell's neighbours.
"use strict";

const CODES = 256;
const FRAMES = 64;
const PLAIN_FRAME = 54;
const STACK_BYTES = 17;
const SIDES = { top: 1, bottom: 2, left: 4, right: 8 };

async function unpack(name) {
    const element = document.getElementById(`data-${name}`);
    const text = atob(element.textContent);
    element.remove();
    const bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
    const stream = new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"));
    return new Uint8Array(await new Response(stream).arrayBuffer());
}

// A "look" is all that can be seen of a cell. Cells that look alike share one number.
class World {
    static async load() {
        const parts = ["facts", "cells", "looks", "stacks", "pictures"];
        return new World(...await Promise.all(parts.map(unpack)));
    }

    constructor(facts, cells, looks, stacks, pictures) {
        Object.assign(this, JSON.parse(new TextDecoder().decode(facts)));
        this.looks = looks;
        this.lookBytes = 5 + 2 * this.layers.length;
        this.lookCount = looks.length / this.lookBytes;
        this.stacks = stacks;
        this.cells = this.joinBands(cells);
        this.pictures = new Map();
        const area = this.tileWidth * this.tileHeight;
        for (let at = 0; at < pictures.length; at += 4 + 4 * area) {
            const [layer, code, frame] = pictures.subarray(at, at + 3);
            const pixels = new Uint32Array(pictures.buffer, at + 4, area);
            this.pictures.set(World.pictureKey(layer, code, frame), pixels);
        }
    }

    static pictureKey(layer, code, frame) {
        return (layer * CODES + code) * FRAMES + frame;
    }

    joinBands(bytes) {
        const Numbers = this.lookCount > 65536 ? Uint32Array : Uint16Array;
        const cells = new Numbers(this.width * this.height);
        for (let at = 0, first = 0; first < cells.length; first += this.bandCells) {
            const band = cells.subarray(first, first + this.bandCells);
            const planes = bytes[at++];
            for (let shift = 0; shift < 8 * planes; shift += 8)
                for (let i = 0; i < band.length; i++) band[i] |= bytes[at++] << shift;
        }
        return cells;
    }

    holds(x, y) {
        return x >= 0 && y >= 0 && x < this.width && y < this.height;
    }

    lookAt(x, y) {
        return this.cells[y * this.width + x];
    }

    // The sides through which the cell can be entered.
    sides(look) {
        return this.looks[look * this.lookBytes + 4];
    }

    code(look, layer) {
        return this.looks[look * this.lookBytes + 5 + 2 * layer];
    }

    variant(look, layer) {
        return this.looks[look * this.lookBytes + 6 + 2 * layer];
    }

    // {name, height}, or undefined for an empty cell.
    tile(look, layer) {
        return this.layers[layer].tiles[this.code(look, layer)];
    }

    // Calls visit(terrain, frame) for each overlay, in drawing order.
    eachOverlay(look, visit) {
        const { looks, stacks } = this;
        const at = look * this.lookBytes;
        const stack = looks[at] | looks[at + 1] << 8 | looks[at + 2] << 16 | looks[at + 3] << 24;
        const first = stack * STACK_BYTES;
        for (let i = 0; i < stacks[first]; i++)
            visit(stacks[first + 1 + 2 * i], stacks[first + 2 + 2 * i]);
    }
}
