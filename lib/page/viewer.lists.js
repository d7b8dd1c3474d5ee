// The lists of the panel: findings or changes, and the results of a search.
"use strict";

const PAGE_OF_ROWS = 100;
const PLAIN_LETTERS = { ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ı: "i", "’": "'" };

// A list that makes its rows only as they are asked for.
class Rows {
    constructor(id, describe, choose) {
        Object.assign(this, { list: byId(id), describe, choose });
        this.more = element("button", "more");
        this.more.onclick = () => {
            const first = this.list.children.length;
            this.extend(first + PAGE_OF_ROWS);
            this.button(first).focus();
        };
        this.list.after(this.more);
    }

    set(items) {
        this.items = items;
        this.list.replaceChildren();
        this.extend(PAGE_OF_ROWS);
    }

    extend(count) {
        const { list, items } = this;
        for (let i = list.children.length; i < Math.min(count, items.length); i++) {
            const button = element("button", "", ...this.describe(items[i]));
            button.onclick = () => this.choose(i);
            button.setAttribute("aria-disabled", items[i].areas?.length === 0 && !items[i].whole);
            list.append(element("li", "", button));
        }
        const left = items.length - list.children.length;
        this.more.hidden = !left;
        this.more.textContent = `Show more (${left} left)`;
    }

    button(index) {
        return this.list.children[index]?.firstChild;
    }

    // Marks one row, or for -1 none.
    mark(index) {
        this.list.querySelector("[aria-current]")?.removeAttribute("aria-current");
        this.extend(PAGE_OF_ROWS * Math.ceil((index + 1) / PAGE_OF_ROWS));
        this.button(index)?.setAttribute("aria-current", true);
        this.button(index)?.scrollIntoView({ block: "nearest" });
    }
}

function entryText({ tone, title, message, remark }) {
    const words = message.split(/(->)/).map(
        (text, i) => i % 2 ? element("span", "unbroken", text) : text);
    return [element("span", `line ${tone}`, title), element("bdi", "line", ...words),
        element("span", "line dim", remark)];
}

// The findings or the changes, each with its areas.
class Entries {
    constructor(viewer) {
        const { findings, changes, scenes } = viewer.page, all = findings ?? changes ?? [];
        this.viewer = viewer;
        this.areas = { error: [], warning: [], change: [] };
        for (const entry of all) this.prepare(entry, scenes[entry.before ?? 0]);
        this.own = all.filter(entry => entry.map >= 0);
        this.rows = new Rows("entries", entry => [element("span", "step dim"), ...entryText(entry)],
            index => this.choose(this.own[index]));
        this.rows.set(this.own);
        const others = all.filter(entry => entry.map < 0);
        new Rows("others", entryText, () => {}).set(others);
        byId("others-section").hidden = !others.length;
        byId("others-count").textContent = `${counted(others.length, "finding")} in other files`;
        byId("no-entries").hidden = this.own.length > 0;
        byId("no-entries").textContent = changes ? "No changes" : "No findings on this map";
        byId("tab-entries").hidden = !findings && !changes;
        byId("tab-entries").replaceChildren(
            changes ? "Changes " : "Findings ", element("span", "dim", this.own.length));
    }

    prepare(entry, scene) {
        const map = scene.maps[entry.map], { rule, severity, count, file, level } = entry;
        entry.areas = map ? entry.areas.map(numbers => new Area(map, ...numbers)) : [];
        entry.whole = scene.isWorld && map?.whole; // where one without a place leads
        entry.tone = !rule ? "change" : severity === "error" ? "error" : "warning";
        if (rule) entry.title = `${severity}: ${rule}${count > 1 ? ` × ${count}` : ""}`;
        const { length } = entry.areas, off = entry.areas.filter(area => !area.isOnMap()).length;
        entry.remark = [
            entry.map < 0 && [file, level].filter(Boolean).join(", "),
            scene.isWorld && map?.name,
            length && count > length &&
                `${count - length} more are not in the report, so not framed`,
            off && (length > 1 ? `${off} off the map` : "off the map"),
        ].filter(Boolean).join("; ");
        for (const area of entry.areas) this.areas[entry.tone].push(area);
    }

    at(cell) {
        return this.own.filter(entry => entry.areas.some(area => area.holds(cell)));
    }

    visit(entry, index) {
        this.viewer.jumpTo({ area: entry.areas[index], entry, index });
    }

    // Each click goes to the next of an entry's areas.
    choose(entry) {
        const { pin } = this.viewer.card, { length } = entry.areas;
        if (length) this.visit(entry, pin?.entry === entry ? (pin.index + 1) % length : 0);
        else if (entry.whole) this.viewer.jumpTo({ area: entry.whole });
    }

    // Goes through all the areas of all entries, by 1 or -1.
    step(by) {
        const { entry, index } = this.last ?? {};
        if (entry?.areas[index + by]) return this.visit(entry, index + by);
        const placed = this.own.filter(({ areas }) => areas.length);
        const next = placed.at(entry ? (placed.indexOf(entry) + by) % placed.length :
            Math.min(by, 0));
        if (next) this.visit(next, by > 0 ? 0 : next.areas.length - 1);
    }

    refresh() {
        const { pin } = this.viewer.card, index = this.own.indexOf(pin?.entry);
        this.rows.list.querySelector("[aria-current] .step")?.replaceChildren();
        this.rows.mark(index);
        if (index < 0) return;
        this.last = pin;
        this.rows.button(index).firstChild.append(stepText(pin));
    }
}

// Without case or accents.
function folded(text) {
    return text.toLowerCase().normalize("NFKD").replace(/\p{M}/gu, "")
        .replace(/[ßæœøłđı’]/g, letter => PLAIN_LETTERS[letter]);
}

// Text with the words marked in it.
function marked(text, words) {
    const letters = [...text], owners = [], hits = new Set();
    const plain = letters.map((letter, i) => {
        const piece = folded(letter);
        for (let k = 0; k < piece.length; k++) owners.push(i);
        return piece;
    }).join("");
    for (const word of words)
        for (let at = plain.indexOf(word), k = 0; at >= 0 && k < word.length; k++)
            hits.add(owners[at + k]);
    const made = element("bdi", "");
    for (let from = 0, to = 1; from < letters.length; from = to++) {
        while (to < letters.length && hits.has(to) === hits.has(from)) to++;
        made.append(element(hits.has(from) ? "mark" : "span", "",
            letters.slice(from, to).join("")));
    }
    return made;
}

// Finds objects, the maps of a world, and positions.
class Search {
    constructor(viewer) {
        this.viewer = viewer;
        this.box = byId("search");
        this.rows = new Rows("results", found => this.describe(found), index => this.visit(index));
        this.box.oninput = () => this.run();
        this.box.onkeydown = event => {
            const by = { Enter: event.shiftKey ? -1 : 1, ArrowDown: 1, ArrowUp: -1 }[event.key];
            const { length } = this.rows.items;
            if (!by || event.isComposing) return;
            event.preventDefault();
            if (length) this.visit((Math.max(this.index + by, -1) + length) % length);
        };
    }

    clear() {
        this.box.value = "";
        this.run();
    }

    // From 1 for the best match; undefined for none. Positions go before them all.
    rank(thing) {
        const { words, phrase } = this;
        const [name, kind, rest] = thing.texts ??=
            [thing.name, thing.kind, propertyTexts(thing).join(" ")].map(folded);
        const has = text => words.every(word => text.includes(word));
        if (has(name)) return name === phrase ? 1 : name.startsWith(phrase) ? 2 : 3;
        if (has(`${name} ${kind}`)) return 4;
        return has(`${name} ${kind} ${rest}`) ? 5 : undefined;
    }

    // "33,18", and before or after it perhaps a part of a map's name or file. A whole name wins.
    positions() {
        const { scene } = this.viewer;
        const [, before, x, y, after] =
            /^(.* |)(-?\d{1,9}) ?, ?(-?\d{1,9})( .*|)$/.exec(this.phrase) ?? [];
        if (!x) return [];
        const name = (before + after).trim(), names = map => [map.name, map.file].map(folded);
        const exact = scene.maps.filter(map => names(map).includes(name));
        const partly = scene.maps.filter(map => names(map).some(text => text.includes(name)));
        return [...new Set([...exact, ...partly])]
            .map(map => ({ name: "Cell", kind: "", properties: [], cell: new Area(map, +x, +y) }))
            .filter(({ cell }) => cell.isOnMap() || !scene.isWorld);
    }

    run() {
        const { scene } = this.viewer, ranks = [[], [], [], [], [], []];
        this.words = folded(this.box.value).split(/\s+/).filter(Boolean);
        this.phrase = this.words.join(" ");
        ranks[0] = this.positions();
        const asThing = ({ name, file, whole }) => ({ name, kind: "map", cell: whole,
            properties: file === this.viewer.page.name ? [] : [["file", file]] });
        scene.things ??= (scene.isWorld ? scene.maps.map(asThing) : []).concat(scene.objects);
        for (const thing of scene.things) ranks[this.phrase ? this.rank(thing) : 1]?.push(thing);
        this.rows.set(ranks.flat());
        this.index = -1;
        this.count();
    }

    count() {
        const { length } = this.rows.items;
        byId("result-count").textContent = this.index >= 0 ? `${this.index + 1} of ${length}` :
            !this.phrase ? "" : length ? `${length} found` : "No match";
    }

    // A row names the properties that match, unless the name and the kind are reason enough.
    describe(thing) {
        const { name, kind, cell } = thing;
        const left = this.words.filter(word => !folded(`${name} ${kind}`).includes(word));
        const reasons = propertyTexts(thing).filter(
            text => left.some(word => folded(text).includes(word)));
        const place = !cell.isCell() ? "" :
            `${placeText(cell)}${cell.isOnMap() ? "" : " off the map"}`;
        return [marked(name, this.words), " ",
            element("span", "dim", marked(kind, this.words), ` ${place}`),
            ...reasons.map(text => element("span", "line dim", marked(text, left)))];
    }

    visit(index) {
        const object = this.rows.items[this.index = index];
        this.rows.mark(index);
        this.count();
        this.viewer.jumpTo({ area: object.cell, object: object.middle && object });
    }
}
