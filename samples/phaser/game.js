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
    for (const index of map.layers.keys()) {
      map.createLayer(index, tilesets).setCollisionByProperty({ collides: true });
    }
    this.scale.resize(map.widthInPixels, map.heightInPixels);
    // The map stands still, so one frame is enough. A game would leave this out.
    this.game.events.once('postrender', () => {
      this.game.pause();
      this.game.canvas.dataset.drawn = 'yes'; // screenshot.mjs waits for this
    });
  }
}

new Phaser.Game({ type: Phaser.CANVAS, pixelArt: true, scene: Island });
