// The view: where it is, how the user moves it, and its copy in the URL.
"use strict";

const MOST_ZOOM = 64;
const ZOOM_STEP = Math.SQRT2;
const CLOSE_CELL_SIZE = 32;
const KEY_STEP = 80;
const URL_DELAY = 150; // browsers refuse to change the URL on every frame

function clamp(value, least, most) {
    return Math.min(Math.max(value, least), most);
}

class Viewer {
    constructor(world) {
        this.world = world;
        this.view = { x: 0, y: 0, zoom: 1 }; // the middle of the screen, in cells
        this.switches = {};
        this.canvas = byId("overlay");
        this.setAsideOtherMaps();
        this.terrain = new Terrain(world, byId("terrain"), this.switches);
        this.overlay = new Overlay(world, this.canvas, this.switches);
        this.panel = new Panel(this);
        this.listenToPointers();
        this.listenToKeys();
        addEventListener("resize", () => this.redraw());
        addEventListener("hashchange", () => this.readUrl());
        this.readUrl();
    }

    // A report may cover several maps, and the cells of the others mean nothing here.
    setAsideOtherMaps() {
        const findings = this.world.findings ?? [];
        const isOurs = ({ file }) => baseName(file) === this.world.name;
        if (findings.some(isOurs))
            for (const finding of findings) if (!isOurs(finding)) finding.cells = [];
    }

    readUrl() {
        const { start } = this.world, url = new URLSearchParams(location.hash.slice(1));
        const number = (key, otherwise) =>
            Number.isFinite(parseFloat(url.get(key))) ? parseFloat(url.get(key)) : otherwise;
        const list = (key, otherwise) => url.get(key)?.split(",").filter(Boolean) ?? otherwise;
        this.switches.hidden = new Set(list("hide", start.hidden).map(layer => layer - 1));
        this.switches.shown = new Set(list("show", start.shown));
        this.switches.transitions = Boolean(number("transitions", start.transitions));
        const first = start.zoom ? this.viewOf(start.region, 0) : this.viewOf(start.region);
        const zoom = number("z", start.zoom || first.zoom);
        this.moveTo(number("x", first.x), number("y", first.y), zoom);
        this.switched();
    }

    writeUrl() {
        const { x, y, zoom } = this.view, { hidden, shown, transitions } = this.switches;
        history.replaceState(null, "", `#x=${+x.toFixed(4)}&y=${+y.toFixed(4)}` +
            `&z=${+zoom.toPrecision(6)}&hide=${[...hidden].map(layer => layer + 1)}` +
            `&show=${[...shown]}&transitions=${+transitions}`);
    }

    // The view that a rectangle of cells just fits in, when `covered` pixels at the left are lost.
    viewOf([x, y, width, height], covered = this.panel.coveredWidth()) {
        const { tileWidth, tileHeight } = this.world;
        const zoom = Math.min((innerWidth - covered) / (width * tileWidth),
            innerHeight / (height * tileHeight));
        return { x: x + (width - covered / (zoom * tileWidth)) / 2, y: y + height / 2, zoom };
    }

    wholeView() {
        return this.viewOf([0, 0, this.world.width, this.world.height]);
    }

    allowedZoom(zoom) {
        return clamp(zoom, Math.min(this.wholeView().zoom / 2, 1 / 16), MOST_ZOOM);
    }

    moveTo(x, y, zoom) {
        const { width, height } = this.world;
        this.view = { x: clamp(x, 0, width), y: clamp(y, 0, height), zoom: this.allowedZoom(zoom) };
        this.redraw();
    }

    // The place, in cells, under a point of the window.
    placeAt({ x, y }, zoom = this.view.zoom) {
        return {
            x: this.view.x + (x - innerWidth / 2) / (zoom * this.world.tileWidth),
            y: this.view.y + (y - innerHeight / 2) / (zoom * this.world.tileHeight),
        };
    }

    // Zooms by `factor`, and brings what is under one point of the window under another.
    carry(from, to, factor) {
        const zoom = this.allowedZoom(this.view.zoom * factor);
        const held = this.placeAt(from), reached = this.placeAt(to, zoom);
        this.moveTo(this.view.x + held.x - reached.x, this.view.y + held.y - reached.y, zoom);
    }

    jumpTo(place) {
        this.overlay.selected = place;
        const zoom = Math.max(this.view.zoom, CLOSE_CELL_SIZE / this.world.tileWidth);
        this.moveTo(place.x + 0.5, place.y + 0.5, zoom);
        this.panel.describe(place);
    }

    switched() {
        this.terrain.forget();
        this.panel.refresh();
        this.redraw();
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
    draw() {
        const { x, y, zoom } = this.view, density = devicePixelRatio;
        const width = Math.max(Math.round(innerWidth * density), 1);
        const height = Math.max(Math.round(innerHeight * density), 1);
        for (const canvas of [byId("terrain"), this.canvas])
            if (canvas.width !== width || canvas.height !== height)
                Object.assign(canvas, { width, height });
        const cellWidth = this.world.tileWidth * zoom * density;
        const cellHeight = this.world.tileHeight * zoom * density;
        const left = Math.round(x * cellWidth - width / 2);
        const top = Math.round(y * cellHeight - height / 2);
        const frame = { left, top, width, height, cellWidth, cellHeight, density };
        this.terrain.draw(frame);
        this.overlay.draw(frame);
        byId("zoom-natural").textContent = `${+(zoom * 100).toPrecision(zoom < 0.1 ? 2 : 3)}%`;
        byId("status").hidden = true;
    }

    listenToPointers() {
        const { canvas } = this, pressed = new Map();
        const pointOf = event => ({ x: event.clientX, y: event.clientY });
        // One pointer drags; two also pinch.
        const grip = () => {
            const [a, b = a] = pressed.values();
            const span = Math.hypot(a.x - b.x, a.y - b.y);
            return { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2, span };
        };
        const describe = event => {
            const { x, y } = this.placeAt(pointOf(event));
            this.panel.describe({ x: Math.floor(x), y: Math.floor(y) });
        };
        canvas.onpointerdown = event => {
            if (event.button === 2) return;
            canvas.setPointerCapture(event.pointerId);
            pressed.set(event.pointerId, pointOf(event));
            describe(event);
        };
        canvas.onpointermove = event => {
            if (!pressed.has(event.pointerId)) return describe(event);
            const before = grip();
            pressed.set(event.pointerId, pointOf(event));
            const after = grip();
            this.carry(before, after, before.span && after.span ? after.span / before.span : 1);
        };
        canvas.onpointerup = canvas.onpointercancel = event => pressed.delete(event.pointerId);
        canvas.ondblclick = event => this.carry(pointOf(event), pointOf(event), 2);
        canvas.addEventListener("wheel", event => {
            event.preventDefault();
            // A touchpad's pinch arrives as small steps of the wheel, with the control key.
            const pixels = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 4 : 1);
            this.carry(pointOf(event), pointOf(event), 2 ** clamp(-pixels / 300, -1, 1));
        }, { passive: false });
    }

    listenToKeys() {
        const pan = (x, y) => () => this.carry({ x, y }, { x: 0, y: 0 }, 1);
        const zoom = to => () => this.moveTo(this.view.x, this.view.y, to(this.view.zoom));
        const zoomIn = byId("zoom-in").onclick = zoom(now => now * ZOOM_STEP);
        const zoomOut = byId("zoom-out").onclick = zoom(now => now / ZOOM_STEP);
        const natural = byId("zoom-natural").onclick = zoom(() => 1);
        const fit = byId("zoom-fit").onclick = () => {
            const whole = this.wholeView();
            this.moveTo(whole.x, whole.y, whole.zoom);
        };
        const search = () => {
            byId("panel").open = true;
            byId("search").focus();
        };
        const actions = new Map([
            ["ArrowLeft", pan(-KEY_STEP, 0)], ["ArrowRight", pan(KEY_STEP, 0)],
            ["ArrowUp", pan(0, -KEY_STEP)], ["ArrowDown", pan(0, KEY_STEP)],
            ["+", zoomIn], ["=", zoomIn], ["-", zoomOut], ["1", natural], ["0", fit], ["/", search],
        ]);
        addEventListener("keydown", event => {
            if (event.key === "Escape") {
                this.overlay.selected = null;
                this.canvas.focus();
                this.redraw();
            }
            const forBrowser = event.ctrlKey || event.metaKey || event.altKey;
            if (forBrowser || event.target === byId("search") || !actions.has(event.key)) return;
            event.preventDefault();
            actions.get(event.key)();
        });
    }
}

World.load().then(world => { window.viewer = new Viewer(world); }).catch(error => {
    byId("status").textContent = `This browser cannot show the map: ${error.message}`;
    throw error;
});
