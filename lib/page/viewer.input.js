// What the pointer, the keys and the buttons do.
"use strict";

const ZOOM_STEP = Math.SQRT2;
const KEY_STEP = 80;
const TAP_SLACK = 5; // pixels that a pointer may slip and still not drag
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

function listenToPointers(viewer) {
    const { canvas, card } = viewer, pressed = new Map();
    let tap = null; // where the only pointer went down, until it drags
    let beforeTaps = []; // what was pinned and raised before each of the last two taps
    const pointOf = event => ({ x: event.clientX, y: event.clientY });
    // One pointer drags; two also pinch.
    const grip = () => {
        const [a, b = a] = pressed.values();
        return { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2, span: Math.hypot(a.x - b.x, a.y - b.y) };
    };
    canvas.onpointerdown = event => {
        if (event.button === 2) return;
        canvas.setPointerCapture(event.pointerId);
        tap = pressed.size ? null : pointOf(event);
        pressed.set(event.pointerId, pointOf(event));
    };
    canvas.onpointermove = event => {
        const point = pointOf(event);
        if (!pressed.has(event.pointerId))
            return card.hover(event.pointerType === "touch" ? null : point);
        if (tap && Math.hypot(point.x - tap.x, point.y - tap.y) <= TAP_SLACK) return;
        tap = card.pointer = null;
        const before = grip();
        pressed.set(event.pointerId, point);
        const after = grip();
        viewer.carry(before, after, before.span && after.span ? after.span / before.span : 1);
    };
    canvas.onpointerup = canvas.onpointercancel = event => {
        if (pressed.delete(event.pointerId) && tap && event.type === "pointerup") {
            const pin = viewer.pinAt(tap), { area } = pin;
            beforeTaps = [...beforeTaps.slice(-1), { pin: card.pin, raised: viewer.raised }];
            card.setPin(area?.isOnMap() || area && objectRows(area).length ? pin : null);
        }
        tap = null;
    };
    canvas.onpointerleave = () => card.hover(null);
    // A click cannot know that a second will follow, and waiting would make every click slow.
    canvas.ondblclick = event => {
        for (const { pin, raised } of beforeTaps.splice(0).slice(0, 1)) {
            card.setPin(pin);
            viewer.raise(raised);
        }
        viewer.carry(pointOf(event), pointOf(event), 2);
    };
    canvas.addEventListener("wheel", event => {
        event.preventDefault();
        // A touchpad's pinch arrives as small steps of the wheel, with the control key.
        const pixels = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 4 : 1);
        viewer.carry(pointOf(event), pointOf(event), 2 ** clamp(-pixels / 300, -1, 1));
    }, { passive: false });
}

// Pins the cell in the middle of the view, or moves the pin from its cell by x,y.
function movePin(viewer, x, y) {
    const from = viewer.card.pin?.area, middle = viewer.cellUnder(middleOf(viewer.freeBox()));
    const next = from && (x || y) ?
        from.map.scene.cellAt(from.map.middle(from.x + x, from.y + y)) : middle;
    if (!next?.isOnMap()) return;
    viewer.card.setPin({ area: next });
    viewer.keepInView(next);
}

function listenToKeys(viewer) {
    const { panel, card, canvas } = viewer;
    const zoomBy = factor => {
        const middle = middleOf(viewer.freeBox());
        const held = card.pin && viewer.isInView(card.pin.area) ?
            middleOf(viewer.boxInWindow(card.pin.area)) : middle;
        viewer.carry(held, held, factor);
    };
    const actions = new Map([
        ["+", () => zoomBy(ZOOM_STEP)],
        ["=", () => zoomBy(ZOOM_STEP)],
        ["-", () => zoomBy(1 / ZOOM_STEP)],
        ["1", () => zoomBy(1 / viewer.view.zoom)],
        ["0", () => viewer.fit(viewer.bounds)],
        ["/", () => panel.show("search")],
        ["?", () => panel.show("help")],
        ["n", () => panel.entries.step(1)],
        ["p", () => panel.entries.step(-1)],
        ["b", () => viewer.setSide((viewer.side + 1) % viewer.page.scenes.length)],
        [" ", () => viewer.setPlaying(!viewer.isPlaying)],
        ["Enter", () => movePin(viewer, 0, 0)],
        ...Object.entries(ARROWS).map(([key, [x, y]]) => [key, event => event.shiftKey ?
            movePin(viewer, x, y) :
            viewer.carry({ x: x * KEY_STEP, y: y * KEY_STEP }, { x: 0, y: 0 }, 1)]),
    ]);
    for (const button of document.querySelectorAll("[data-key]"))
        button.onclick = actions.get(button.dataset.key);
    byId("before").onclick = () => viewer.setSide(1);
    byId("after").onclick = () => viewer.setSide(0);
    // A button that the pointer has pressed gives the keys back, or Space would press it again.
    addEventListener("click", event => {
        if (event.detail && document.activeElement.matches("button")) canvas.focus();
    });
    addEventListener("keydown", event => {
        const { key, target } = event, typing = target === panel.search.box;
        if (key === "Escape") {
            event.preventDefault();
            if (typing) panel.search.clear();
            else card.close();
            return canvas.focus();
        }
        const pressesControl = [" ", "Enter"].includes(key) &&
            target.matches("a, button, input, summary");
        const action = actions.get(key.length > 1 ? key : key.toLowerCase());
        if (event.ctrlKey || event.metaKey || event.altKey || typing || pressesControl || !action)
            return;
        event.preventDefault();
        action(event);
    });
}
