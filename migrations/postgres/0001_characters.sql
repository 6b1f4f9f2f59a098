-- A server accepts a schema newer than its own for as long as it knows migration `oldest_server`.
-- Only a migration that old servers cannot live with raises it.
CREATE TABLE compatibility (oldest_server BIGINT NOT NULL);
INSERT INTO compatibility VALUES (1);

-- Expiry goes by the database's clock. Both dialects have this view, so they can share queries.
CREATE VIEW clock AS SELECT (extract(epoch FROM clock_timestamp()) * 1000)::BIGINT AS now_ms;

CREATE TABLE accounts (
    id BIGINT PRIMARY KEY,
    name TEXT NOT NULL,
    -- The name normalised and without case.
    name_key TEXT NOT NULL UNIQUE,
    password_hash TEXT NOT NULL,
    created_ms BIGINT NOT NULL
);

CREATE TABLE sessions (
    -- Only ever grows, so it orders logins.
    login BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    token_hash BYTEA NOT NULL UNIQUE,
    account BIGINT NOT NULL REFERENCES accounts ON DELETE CASCADE,
    expires_ms BIGINT NOT NULL
);
CREATE INDEX sessions_by_account ON sessions (account);

CREATE TABLE worlds (
    -- The name in lower case.
    name_key TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    seed BIGINT NOT NULL,
    -- One a line, the first land first, as the zone that started last knew them.
    lands TEXT NOT NULL
);

CREATE TABLE characters (
    id BIGINT PRIMARY KEY,
    account BIGINT NOT NULL REFERENCES accounts ON DELETE CASCADE,
    world TEXT NOT NULL REFERENCES worlds,

    land TEXT NOT NULL,
    -- NULL is the middle of the land.
    x REAL,
    z REAL,
    yaw REAL,

    -- Every write names the epoch that it expects. Together, these two stamp the state above.
    epoch BIGINT NOT NULL DEFAULT 0,
    sequence BIGINT NOT NULL DEFAULT 0,
    holder TEXT,
    -- Chosen by the holder, so that it can recognise its own claim when it repeats it.
    claim BIGINT,
    login BIGINT NOT NULL DEFAULT 0,

    -- Where a trip that has not yet arrived began.
    origin_land TEXT,
    origin_x REAL,
    origin_z REAL,
    origin_yaw REAL,

    ticket_hash BYTEA,
    ticket_zone TEXT,
    ticket_expires_ms BIGINT,

    UNIQUE (account, world)
)
-- Room on each page lets a save update in place, without touching an index.
WITH (fillfactor = 70);
