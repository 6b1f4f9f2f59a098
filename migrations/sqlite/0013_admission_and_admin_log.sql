-- Who may come in. It has one row. Servers of 0.1.0 read none of these tables.
CREATE TABLE admission (
    -- A waystone.v1.Registration.
    registration BIGINT NOT NULL,
    -- When maintenance begins or began. NULL if there is none.
    maintenance_ms BIGINT,
    maintenance_message TEXT NOT NULL
);
INSERT INTO admission VALUES (1, NULL, '');

-- Each lets one account be registered.
CREATE TABLE registration_codes (
    code_hash BLOB PRIMARY KEY,
    lapses_ms BIGINT NOT NULL
);

-- What operators have changed. It refers to no other table, so it outlasts what they delete.
CREATE TABLE admin_log (
    line INTEGER PRIMARY KEY,
    at_ms BIGINT NOT NULL,
    operator TEXT NOT NULL,
    action TEXT NOT NULL,
    target TEXT NOT NULL,
    details TEXT NOT NULL
);
