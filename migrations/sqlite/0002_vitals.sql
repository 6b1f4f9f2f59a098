-- Experience, health, weapon and timers, as a waystone.v1.Vitals. NULL is a new character's.
ALTER TABLE characters ADD COLUMN vitals BLOB;
