-- KEYS: as for put_presence. ARGV: how many to give at most.
-- Gives how many are online, and then players.
local lapses, players, after = KEYS[1], KEYS[2], "(" .. redis.call("TIME")[1]

local names = redis.call("ZREVRANGEBYSCORE", lapses, "+inf", after, "LIMIT", 0, ARGV[1])
local found = #names > 0 and redis.call("HMGET", players, unpack(names)) or {}
return { redis.call("ZCOUNT", lapses, after, "+inf"), found }
