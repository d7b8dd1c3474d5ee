// The view: where it is, which side and moment it shows, and its copy in the address.
"use strict";

const MOST_ZOOM = 64;
const CLOSE_CELL_SIZE = 32;
const LEAST_IN_VIEW = 48; // pixels of the map that a drag leaves in the window
const URL_DELAY = 150; // browsers refuse to change the URL on every frame

function clamp(value, least, most) {
    return Math.min(Math.max(value, least), most);
}

class Viewer {
    constructor(page) {
        const { scenes, start } = this.page = page;
        this.view = { x: 0, y: 0, zoom: 1 }; // the middle of the window, in cells
        this.unit = scenes[0].unit;
        this.bounds = boxAround(scenes.flatMap(
            scene => cornersOf(scene.boxToView([0, 0, scene.width, scene.height]))));
        this.fitted = null; // the box that the view keeps fitting, until the user moves it
        this.side = 0;
        this.raised = null; // the key of the map that has been brought to the top
        this.time = start.time;
        this.canvas = byId("overlay");
        this.switches = new Switches(page);
        this.terrains = scenes.map(
            scene => new Terrain(scene, byId("terrain"), this.switches, start.background));
        this.overlays = scenes.map(scene => new Overlay(this, scene));
        this.moves = this.terrains.some(({ painter }) => painter.animations.length);
        this.card = new Card(this);
        this.panel = new Panel(this);
        listenToPointers(this);
        listenToKeys(this);
        addEventListener("resize", () => this.resized());
        addEventListener("hashchange", () => this.readUrl());
        this.readUrl();
        this.setPlaying(!matchMedia("(prefers-reduced-motion: reduce)").matches);
    }

    get scene() {
        return this.page.scenes[this.side];
    }

    get terrain() {
        return this.terrains[this.side];
    }

    readUrl() {
        const { start, scenes } = this.page, url = new URLSearchParams(location.hash.slice(1));
        const [x, y, zoom] = ["x", "y", "z"].map(key => parseFloat(url.get(key))).map(
            number => Number.isFinite(number) ? number : undefined);
        const region = start.region ? scenes[0].boxToView(start.region) : this.bounds;
        this.switches.read(url);
        this.raised = url.get("top");
        this.switched();
        this.setSide(url.get("side") === "before" ? scenes.length - 1 : 0);
        this.card.setPin(this.readPin(url));
        this.fit(region);
        const isPlaced = (x ?? y ?? zoom) !== undefined;
        if (!isPlaced && this.card.pin) return this.jumpTo(this.card.pin);
        if (!isPlaced && !start.zoom) return;
        const first = start.zoom ? { ...middleOf(region), zoom: start.zoom } : this.view;
        this.moveTo(x ?? first.x, y ?? first.y, zoom ?? first.zoom, 0);
    }

    readPin(url) {
        const numbers = key =>
            /^(-?\d{1,10}),(-?\d{1,10})$/.exec(url.get(key))?.slice(1).map(Number);
        const [number, step] = numbers("entry") ?? [], cell = numbers("pin"), index = step - 1;
        const entry = this.panel.entries.own[number - 1], { scene } = this;
        if (entry?.areas[index]) return { area: entry.areas[index], entry, index };
        const map = scene.isWorld ? scene.mapCalled(url.get("map")) : scene.maps[0];
        return map && cell ? { area: new Area(map, ...cell) } : null;
    }

    pinInUrl() {
        const { area, entry, index } = this.card.pin ?? {}, cell = area && this.onThisSide(area);
        if (entry) return `&entry=${this.panel.entries.own.indexOf(entry) + 1},${index + 1}`;
        if (!cell?.isCell()) return "";
        const map = this.scene.isWorld ? `&map=${encodeURIComponent(cell.map.key)}` : "";
        return `&pin=${cell}${map}`;
    }

    writeUrl() {
        const { x, y, zoom } = this.view;
        history.replaceState(null, "", `#x=${+x.toFixed(4)}&y=${+y.toFixed(4)}` +
            `&z=${+zoom.toPrecision(6)}&${this.switches}${this.side ? "&side=before" : ""}` +
            `${this.raised ? `&top=${encodeURIComponent(this.raised)}` : ""}${this.pinInUrl()}`);
    }

    freeBox() {
        return this.panel.freeBox();
    }

    // The zoom at which a box of cells just fits into one of the window.
    zoomToFit([left, top, right, bottom], room = this.freeBox()) {
        return Math.min(Math.max(room[2] - room[0], 1) / ((right - left) * this.unit.x),
            Math.max(room[3] - room[1], 1) / ((bottom - top) * this.unit.y));
    }

    allowedZoom(zoom) {
        return clamp(zoom, Math.min(this.zoomToFit(this.bounds) / 2, 1 / 16), MOST_ZOOM);
    }

    // Leaves `margin` pixels of the map, or of what is pinned off it, in the window.
    moveTo(x, y, zoom, margin) {
        const pinned = this.card.pin?.area;
        const also = pinned ? pinned.map.scene.boxToView(pinned.box) : this.bounds;
        const box = boxAround([this.bounds, also].flatMap(cornersOf));
        zoom = this.allowedZoom(zoom);
        const limit = (wanted, axis, i, windowSize) => {
            const slack = (windowSize / 2 - margin) / (zoom * this.unit[axis]);
            const now = margin ? this.view[axis] : box[i]; // a drag never jerks the view back
            return clamp(wanted, Math.min(box[i] - slack, now), Math.max(box[i + 2] + slack, now));
        };
        this.view = { x: limit(x, "x", 0, innerWidth), y: limit(y, "y", 1, innerHeight), zoom };
        this.fitted = null;
        this.redraw();
    }

    // The place, in cells, under a point of the window.
    placeAt({ x, y }, zoom = this.view.zoom) {
        return {
            x: this.view.x + (x - innerWidth / 2) / (zoom * this.unit.x),
            y: this.view.y + (y - innerHeight / 2) / (zoom * this.unit.y),
        };
    }

    cellUnder(point) {
        return this.scene.cellAt(this.scene.fromView(this.placeAt(point)));
    }

    // What a click means: the dot or the framed cell that is drawn there, or else the cell.
    pinAt(point) {
        const mark = this.overlays[this.side].markAt(this.scene.fromView(this.placeAt(point)));
        return { area: mark?.area ?? this.cellUnder(point), object: mark?.object };
    }

    // For a cell of the other version, the one in its place.
    onThisSide(area) {
        const { scene } = this, from = area.map.scene;
        return from === scene || !area.isCell() ? area :
            scene.cellAt(scene.fromView(from.toView(middleOf(area.box))));
    }

    boxInWindow({ map, box }) {
        const { view, unit } = this;
        return map.scene.boxToView(box).map((at, i) => i % 2 ?
            (at - view.y) * view.zoom * unit.y + innerHeight / 2 :
            (at - view.x) * view.zoom * unit.x + innerWidth / 2);
    }

    // Brings a place under a point of the window.
    bring(place, point, zoom, margin = 0) {
        const reached = this.placeAt(point, zoom = this.allowedZoom(zoom));
        const { x, y } = this.view;
        this.moveTo(x + place.x - reached.x, y + place.y - reached.y, zoom, margin);
    }

    // Zooms by `factor`, and brings what is under one point of the window under another.
    carry(from, to, factor) {
        const zoom = +(this.view.zoom * factor).toPrecision(12); // so that steps come back to 100%
        this.bring(this.placeAt(from), to, zoom, factor === 1 ? LEAST_IN_VIEW : 0);
    }

    fit(box) {
        this.bring(middleOf(box), middleOf(this.freeBox()), this.zoomToFit(box));
        this.fitted = box;
    }

    // Brings a map to the top, on both sides.
    raise(key) {
        if (key === this.raised) return;
        this.raised = key;
        this.switched();
    }

    // Pins an area, and shows it closely but whole, on top of the other maps.
    jumpTo(pin) {
        const { area } = pin, { map } = area, most = this.zoomToFit(map.scene.boxToView(area.box));
        const close = Math.max(this.view.zoom, CLOSE_CELL_SIZE / this.unit.x);
        if (map.pile.at(-1) !== map) this.raise(map.key);
        this.card.setPin(pin);
        this.showAt(area, Math.min(close, most * (area.isCell() ? 0.2 : 0.6)));
    }

    // As near to the middle, and to this zoom, as the card leaves room for.
    showAt(area, wantedZoom) {
        const box = area.map.scene.boxToView(area.box), room = this.card.roomLeft();
        const zoom = Math.min(wantedZoom, this.zoomToFit(box, room) * 0.9);
        const along = (axis, i) => {
            const half = (box[i + 2] - box[i]) * this.unit[axis] * zoom / 2;
            const margin = Math.min(half + LEAST_ROOM / 2, (room[i + 2] - room[i]) / 2);
            return clamp(middleOf(this.freeBox())[axis], room[i] + margin, room[i + 2] - margin);
        };
        this.bring(middleOf(box), { x: along("x", 0), y: along("y", 1) }, zoom);
    }

    isInView(area) {
        const { x, y } = middleOf(this.boxInWindow(area));
        return boxesMeet([x, y, x, y], this.freeBox());
    }

    keepInView(area) {
        if (!this.isInView(area) || this.card.isCramped()) this.showAt(area, this.view.zoom);
    }

    // The window, or the part of it that the panel leaves, has changed.
    resized() {
        if (this.fitted) this.fit(this.fitted);
        else if (this.card.pin) this.keepInView(this.card.pin.area);
        this.redraw();
    }

    switched() {
        for (const scene of this.page.scenes) {
            scene.raise(this.raised);
            for (const map of scene.maps)
                if (map.overlaps) map.findFilled(this.switches.layersOn(map));
        }
        for (const drawer of [...this.terrains, ...this.overlays]) drawer.forget();
        this.card.fillings = null;
        this.panel.refresh();
        this.redraw();
    }

    setSide(side) {
        this.side = side;
        byId("before").setAttribute("aria-pressed", side === 1);
        byId("after").setAttribute("aria-pressed", side === 0);
        this.panel.search.run();
        this.redraw();
    }

    setPlaying(playing) {
        this.isPlaying = playing && this.moves;
        this.zeroTime = performance.now() - this.time;
        byId("play").classList.toggle("playing", this.isPlaying);
        byId("play").setAttribute("aria-label", this.isPlaying ? "Pause" : "Play");
        byId("play").title = `${this.isPlaying ? "Pause" : "Play"} (space)`;
        this.redraw();
    }

    // Brings the terrain to this moment, and comes back when a frame changes.
    advance() {
        if (this.isPlaying) this.time = Math.round(performance.now() - this.zeroTime);
        const wait = this.terrain.setTime(this.time);
        clearTimeout(this.frameTimer);
        if (!this.isPlaying || wait === Infinity) return;
        this.frameTimer = setTimeout(() => requestAnimationFrame(() => {
            if (this.request) return;
            this.advance();
            if (!this.terrain.drawn) this.terrain.draw(this.frames.get(this.scene));
        }), Math.min(wait, 60000));
    }

    redraw() {
        this.request ||= requestAnimationFrame(() => {
            this.request = 0;
            this.draw();
        });
        clearTimeout(this.urlTimer);
        this.urlTimer = setTimeout(() => this.writeUrl(), URL_DELAY);
    }

    // Frames are measured in the screen's own pixels, and start on a whole one.
    frameOf({ unit, shift }, width, height) {
        const { x, y, zoom } = this.view, density = devicePixelRatio;
        const cellWidth = this.unit.x * zoom * density, cellHeight = this.unit.y * zoom * density;
        return {
            left: Math.round((x - shift.x) * cellWidth - width / 2),
            top: Math.round((y - shift.y) * cellHeight - height / 2),
            width, height, scaleX: cellWidth / unit.x, scaleY: cellHeight / unit.y, density,
        };
    }

    draw() {
        const { zoom } = this.view;
        const [width, height] = [innerWidth, innerHeight].map(
            size => Math.max(Math.round(size * devicePixelRatio), 1));
        for (const canvas of [byId("terrain"), this.canvas])
            if (canvas.width !== width || canvas.height !== height)
                Object.assign(canvas, { width, height });
        this.frames = new Map(this.page.scenes.map(scene =>
            [scene, this.frameOf(scene, width, height)]));
        const frame = this.frames.get(this.scene);
        this.advance();
        this.terrain.draw(frame);
        this.card.update();
        this.overlays[this.side].draw(frame);
        this.panel.noteZoom(frame);
        setText(byId("zoom-natural"), `${+(zoom * 100).toPrecision(zoom < 0.1 ? 2 : 3)}%`);
        byId("status").hidden = true;
    }
}

loadPage().then(page => { window.viewer = new Viewer(page); }).catch(error => {
    byId("status").textContent = `This browser cannot show the map: ${error.message}`;
    throw error;
});
