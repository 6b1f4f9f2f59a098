-- ARGV: the life in seconds and the key of the writer's deltas, then epoch, sequence and state for
-- each key. Gives 1 for each that was stored, and 0 for the rest.
local stored = {}
for i, key in ipairs(KEYS) do
  local epoch, sequence, state = ARGV[i * 3], ARGV[i * 3 + 1], ARGV[i * 3 + 2]
  local held = redis.call("HMGET", key, "epoch", "sequence")
  local ahead = tonumber(epoch) - (tonumber(held[1]) or -1)
  stored[i] = 0
  if ahead > 0 or (ahead == 0 and tonumber(sequence) > tonumber(held[2])) then
    redis.call("HSET", key, "epoch", epoch, "sequence", sequence, "state", state, "deltas", ARGV[2])
    redis.call("EXPIRE", key, ARGV[1])
    stored[i] = 1
  end
end
return stored
