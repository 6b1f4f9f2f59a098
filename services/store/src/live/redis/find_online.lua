-- KEYS: as for put_presence. ARGV: names. Gives the players of those that are online.
local lapses, players, now = KEYS[1], KEYS[2], tonumber(redis.call("TIME")[1])

local names = {}
for _, name in ipairs(ARGV) do
  if tonumber(redis.call("ZSCORE", lapses, name) or 0) > now then
    names[#names + 1] = name
  end
end
return #names > 0 and redis.call("HMGET", players, unpack(names)) or {}
