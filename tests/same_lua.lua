-- lua same_lua.lua THEIRS OURS: fails unless the second table holds all that the first does.
local own = { version = true, tiledversion = true, nextlayerid = true, nextobjectid = true }
local faults = 0

local function compare(theirs, ours, path)
  if type(theirs) == "table" and type(ours) == "table" then
    for key, value in pairs(theirs) do
      if not own[key] then compare(value, ours[key], path .. "." .. key) end
    end
  elseif theirs == "" and ours then
    return -- ours states what an object inherits
  elseif theirs ~= ours and not (type(theirs) == "number" and type(ours) == "number"
      and math.abs(theirs - ours) <= 1e-5 * math.abs(theirs)) then
    faults = faults + 1
    if faults <= 10 then print(path, theirs, ours) end
  end
end

compare(dofile(arg[1]), dofile(arg[2]), "")
os.exit(faults == 0 and 0 or 1)
