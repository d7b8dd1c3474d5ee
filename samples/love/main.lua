-- Draws the tile layers of a map that tl-pack wrote as Lua, on a plain grid.
-- love FOLDER [MAP [OUT.png [MS]]]: with OUT.png, it saves the map at that moment, and quits.

local FLIP_X, FLIP_Y, SWAP = 2 ^ 31, 2 ^ 30, 2 ^ 29
local map
local tiles = {} -- by gid

local function add_tileset(set, folder)
  local image = love.graphics.newImage(folder .. set.image)
  image:setFilter("nearest")
  for id = 0, set.tilecount - 1 do
    local x = set.margin + id % set.columns * (set.tilewidth + set.spacing)
    local y = set.margin + math.floor(id / set.columns) * (set.tileheight + set.spacing)
    local quad = love.graphics.newQuad(x, y, set.tilewidth, set.tileheight, image:getDimensions())
    tiles[set.firstgid + id] = { image = image, quad = quad, set = set }
  end
  for _, tile in ipairs(set.tiles) do
    tiles[set.firstgid + tile.id].frames = tile.animation
  end
end

local function frame_at(tile, time)
  local loop = 0
  for _, frame in ipairs(tile.frames or {}) do loop = loop + frame.duration end
  if loop == 0 then return tile end
  time = time % loop
  for _, frame in ipairs(tile.frames) do
    time = time - frame.duration
    if time < 0 then return tiles[tile.set.firstgid + frame.tileid] end
  end
end

local function has(gid, flag)
  return gid % (2 * flag) >= flag
end

-- A tile stands on the bottom left of its cell. Swapping x and y is a quarter turn and a flip.
local function draw_tile(gid, left, bottom, time)
  local tile = frame_at(tiles[gid % SWAP], time)
  local set = tile.set
  local width, height = set.tilewidth, set.tileheight
  local turn, x_sign, y_sign = 0, has(gid, FLIP_X) and -1 or 1, has(gid, FLIP_Y) and -1 or 1
  if has(gid, SWAP) then
    width, height, turn, x_sign, y_sign = height, width, math.pi / 2, y_sign, -x_sign
  end
  love.graphics.draw(tile.image, tile.quad, left + set.tileoffset.x + width / 2,
    bottom + set.tileoffset.y - height / 2, turn, x_sign, y_sign, set.tilewidth / 2, set.tileheight / 2)
end

local function draw_layers(layers, x, y, opacity, time)
  for _, layer in ipairs(layers) do
    local left, top, alpha = x + layer.offsetx, y + layer.offsety, opacity * layer.opacity
    love.graphics.setColor(1, 1, 1, alpha)
    if layer.visible and layer.layers then draw_layers(layer.layers, left, top, alpha, time) end
    for cell, gid in ipairs(layer.visible and layer.data or {}) do
      local column, row = (cell - 1) % layer.width, math.ceil(cell / layer.width)
      if gid > 0 then draw_tile(gid, left + column * map.tilewidth, top + row * map.tileheight, time) end
    end
  end
end

function love.load(arguments)
  local path = arguments[1] or "maps/island.lua"
  map = love.filesystem.load(path)()
  for _, set in ipairs(map.tilesets) do add_tileset(set, path:match(".*/") or "") end
  local width, height = map.width * map.tilewidth, map.height * map.tileheight
  if not arguments[2] then return love.window.setMode(width, height) end

  local canvas = love.graphics.newCanvas(width, height)
  canvas:renderTo(function() draw_layers(map.layers, 0, 0, 1, tonumber(arguments[3] or 0)) end)
  local file = assert(io.open(arguments[2], "wb"))
  file:write(canvas:newImageData():encode("png"):getString())
  file:close()
  love.event.quit()
end

function love.draw()
  draw_layers(map.layers, 0, 0, 1, 1000 * love.timer.getTime())
end
