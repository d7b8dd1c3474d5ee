// Shows a TMJ that tl-convert or tl-pack wrote. Nothing here knows of transitions: they are layers.
// index.html?map=FILE shows another map, ?zoom=N zooms, and ?time=MS stops at that moment.
'use strict';

const asked = new URLSearchParams(location.search);
const file = asked.get('map') ?? 'island.tmj';

// The layers in the order of drawing, each with what its groups add.
function inOrder(layers, group = { visible: true, opacity: 1, offsetx: 0, offsety: 0 }) {
  return layers.flatMap(({ offsetx = 0, offsety = 0, ...layer }) => {
    const shown = {
      ...layer,
      visible: layer.visible && group.visible,
      opacity: layer.opacity * group.opacity,
      offsetx: offsetx + group.offsetx,
      offsety: offsety + group.offsety,
    };
    return layer.layers ? inOrder(layer.layers, shown) : [shown];
  });
}

class Level extends Phaser.Scene {
  preload() {
    this.load.tilemapTiledJSON('map', file);
    // The map names its pictures, so new art needs no new code.
    this.load.once('filecomplete-tilemapJSON-map', () => {
      const { tilesets, layers } = this.cache.tilemap.get('map').data;
      this.load.setPath(file.replace(/[^/]*$/, ''));
      for (const { name, image, tilewidth, tileheight, margin, spacing } of tilesets) {
        const cut = { frameWidth: tilewidth, frameHeight: tileheight, margin, spacing };
        if (image) this.load.spritesheet(name, image, cut);
      }
      for (const { image } of inOrder(layers)) if (image) this.load.image(image, image);
    });
  }

  create() {
    const map = this.make.tilemap({ key: 'map' });
    const tilesets = map.tilesets.map(({ name }) => map.addTilesetImage(name));
    this.moving = [];
    let tileLayers = 0;
    inOrder(this.cache.tilemap.get('map').data.layers).forEach((layer, index) => {
      const parts = layer.type === 'tilelayer' ? [this.addTiles(map, tileLayers++, tilesets)]
        : layer.type === 'imagelayer' ? this.addImage(layer)
        : this.addTileObjects(map, layer);
      // Layers get the depths 0, 2, 4 and so on. Give a player this one, to walk behind trees.
      if (layer.properties?.some(p => p.name === 'overhang')) this.playerDepth ??= 2 * index - 1;
      for (const part of parts) part.setDepth(2 * index).setVisible(part.visible && layer.visible);
    });
    const zoom = Number(asked.get('zoom') ?? 1);
    this.scale.resize(Math.floor(map.widthInPixels * zoom), Math.floor(map.heightInPixels * zoom));
    this.cameras.main.setZoom(zoom).centerOn(map.widthInPixels / 2, map.heightInPixels / 2);
    window.level = map;
    if (!asked.has('time')) return;
    this.update();
    this.game.events.once('postrender', () => {
      this.game.pause();
      this.game.canvas.dataset.drawn = 'yes';
    });
  }

  addTiles(map, index, tilesets) {
    const layer = map.createLayer(index, tilesets);
    const mark = map.layers[index].properties.find(p => p.name === 'tileloom');
    if (mark?.value !== 'transitions') layer.setCollisionByProperty({ collides: true });
    return layer.forEachTile(tile => {
      // A tile with "walk", as on a hill's rim, stops a body on the sides that are not in that sum.
      const { walk } = tile.properties;
      if (walk) tile.setCollision(!(walk & 4), !(walk & 8), !(walk & 1), !(walk & 2), false);
      const frames = tile.tileset?.getTileData(tile.index)?.animation;
      if (frames) this.moving.push({ tile, frames, firstgid: tile.tileset.firstgid });
    });
  }

  addImage({ image, offsetx, offsety, opacity }) {
    return image ? [this.add.image(offsetx, offsety, image).setOrigin(0).setAlpha(opacity)] : [];
  }

  // These include the tiles that LDtk's rules have moved off the grid.
  addTileObjects(map, { objects, draworder, offsetx, offsety, opacity }) {
    const shown = objects.filter(object => object.gid);
    if (draworder !== 'index') shown.sort((a, b) => a.y - b.y);
    return shown.map(({ gid: flagged, x, y, width, height, rotation, visible }) => {
      const { gid, flippedHorizontal, flippedVertical } = Phaser.Tilemaps.Parsers.Tiled.ParseGID(flagged);
      const { name, firstgid } = map.tilesets.find(tileset => tileset.containsTileIndex(gid));
      const image = this.add.image(x + offsetx, y + offsety, name, gid - firstgid);
      return image.setOrigin(0, 1).setDisplaySize(width || image.width, height || image.height)
        .setAngle(rotation).setFlip(flippedHorizontal, flippedVertical).setAlpha(opacity)
        .setVisible(visible);
    });
  }

  // Phaser reads the animations of tiles, but does not play them.
  update(time) {
    for (const { tile, frames, firstgid } of this.moving) {
      let left = (asked.get('time') ?? time) % frames.reduce((sum, { duration }) => sum + duration, 0);
      tile.index = firstgid + frames.find(({ duration }) => (left -= duration) < 0).tileid;
    }
  }
}

// Only pixel art at a whole zoom is drawn without smoothing.
const whole = Number.isInteger(Number(asked.get('zoom') ?? 1));
new Phaser.Game({ type: Phaser.AUTO, pixelArt: whole, transparent: true, scene: Level });
