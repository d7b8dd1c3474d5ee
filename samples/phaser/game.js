// Shows a map that tl-convert wrote as TMJ. Nothing here knows of transitions: they are layers.
'use strict';

class Island extends Phaser.Scene {
  preload() {
    this.load.tilemapTiledJSON('island', 'island.tmj');
    // The map names its pictures, so a new terrain needs no new code.
    this.load.once('filecomplete-tilemapJSON-island', () => {
      for (const { name, image } of this.cache.tilemap.get('island').data.tilesets) {
        this.load.image(name, image);
      }
    });
  }

  create() {
    const map = this.make.tilemap({ key: 'island' });
    const tilesets = map.tilesets.map(({ name }) => map.addTilesetImage(name));
    this.moving = [];
    map.layers.forEach(({ properties }, index) => {
      const { tileloom, overhang } = Object.fromEntries(properties.map(p => [p.name, p.value]));
      const layer = map.createLayer(index, tilesets);
      if (tileloom !== 'transitions') layer.setCollisionByProperty({ collides: true });
      // A tile with "walk", as on a hill's rim, stops a body on the sides that are not in that sum.
      layer.forEachTile(tile => {
        const { walk } = tile.properties;
        if (walk) tile.setCollision(!(walk & 4), !(walk & 8), !(walk & 1), !(walk & 2), false);
      });
      // Layers get the depths 0, 2, 4 and so on. Give a player this one, to walk behind trees.
      if (overhang) this.playerDepth ??= 2 * index - 1;
      layer.setDepth(2 * index).forEachTile(tile => {
        const frames = tile.tileset?.getTileData(tile.index)?.animation;
        if (frames) this.moving.push({ tile, frames, firstgid: tile.tileset.firstgid });
      });
    });
    this.scale.resize(map.widthInPixels, map.heightInPixels);
    // index.html?time=MS stops at that moment, for screenshot.mjs.
    this.moment = new URLSearchParams(location.search).get('time');
    if (this.moment === null) return;
    this.update();
    this.game.events.once('postrender', () => {
      this.game.pause();
      this.game.canvas.dataset.drawn = 'yes';
    });
  }

  // Phaser reads the animations of tiles, but does not play them.
  update(time) {
    for (const { tile, frames, firstgid } of this.moving) {
      let left = (this.moment ?? time) % frames.reduce((sum, { duration }) => sum + duration, 0);
      tile.index = firstgid + frames.find(({ duration }) => (left -= duration) < 0).tileid;
    }
  }
}

new Phaser.Game({ type: Phaser.CANVAS, pixelArt: true, scene: Island });
