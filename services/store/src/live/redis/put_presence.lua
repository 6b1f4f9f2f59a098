-- KEYS: a world's names by when they lapse, and its players by name.
-- ARGV: the life in seconds and the zone, then each name with its player, or "" if they have gone.
local lapses, players, life, zone = KEYS[1], KEYS[2], ARGV[1], ARGV[2]
local now = redis.call("TIME")[1]

local function forget(name)
  redis.call("ZREM", lapses, name)
  redis.call("HDEL", players, name, name .. "@")
end

local lapse, times, fields = tostring(now + life), {}, {}
for i = 3, #ARGV, 2 do
  local name, player = ARGV[i], ARGV[i + 1]
  if player ~= "" then
    local t, f = #times, #fields
    times[t + 1], times[t + 2] = lapse, name
    fields[f + 1], fields[f + 2], fields[f + 3], fields[f + 4] = name, player, name .. "@", zone
  elseif redis.call("HGET", players, name .. "@") == zone then
    forget(name)
  end
end
if #times > 0 then
  redis.call("ZADD", lapses, unpack(times))
  redis.call("HSET", players, unpack(fields))
end
for _, name in ipairs(redis.call("ZRANGEBYSCORE", lapses, "-inf", now, "LIMIT", 0, 500)) do
  forget(name)
end
redis.call("EXPIRE", lapses, life)
redis.call("EXPIRE", players, life)
