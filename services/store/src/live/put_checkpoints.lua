-- ARGV: the life in seconds, then epoch, sequence and state for each key.
for i, key in ipairs(KEYS) do
  local epoch, sequence, state = ARGV[i * 3 - 1], ARGV[i * 3], ARGV[i * 3 + 1]
  local held = redis.call("HMGET", key, "epoch", "sequence")
  local ahead = tonumber(epoch) - (tonumber(held[1]) or -1)
  if ahead > 0 or (ahead == 0 and tonumber(sequence) > tonumber(held[2])) then
    redis.call("HSET", key, "epoch", epoch, "sequence", sequence, "state", state)
    redis.call("EXPIRE", key, ARGV[1])
  end
end
