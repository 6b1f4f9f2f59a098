-- Parties and guilds. `kind` is a waystone.v1.GroupKind. A change to a group's members locks its row.
CREATE TABLE player_groups (
    id BIGINT PRIMARY KEY,
    kind BIGINT NOT NULL,
    world TEXT NOT NULL REFERENCES worlds,
    -- The rest are a guild's.
    name TEXT NOT NULL DEFAULT '',
    tag TEXT NOT NULL DEFAULT '',
    message TEXT NOT NULL DEFAULT '',
    -- The name without case or spaces, and what it looks like.
    name_key TEXT,
    skeleton TEXT,
    UNIQUE (world, name_key),
    UNIQUE (world, skeleton)
);

CREATE TABLE members (
    who BIGINT NOT NULL REFERENCES characters ON DELETE CASCADE,
    kind BIGINT NOT NULL,
    group_id BIGINT NOT NULL REFERENCES player_groups ON DELETE CASCADE,
    -- A waystone.v1.MemberRank.
    member_rank BIGINT NOT NULL,
    -- Higher for each who joins later.
    seniority BIGINT NOT NULL,
    -- When a party's member was last in play, to within a minute.
    seen_ms BIGINT NOT NULL,
    PRIMARY KEY (who, kind)
);
CREATE INDEX members_by_group ON members (group_id);

-- `kind` is a waystone.v1.InvitationKind.
CREATE TABLE invitations (
    host BIGINT NOT NULL REFERENCES characters ON DELETE CASCADE,
    guest BIGINT NOT NULL REFERENCES characters ON DELETE CASCADE,
    kind BIGINT NOT NULL,
    made_ms BIGINT NOT NULL,
    lapses_ms BIGINT NOT NULL,
    PRIMARY KEY (host, guest, kind)
);
CREATE INDEX invitations_by_guest ON invitations (guest);
CREATE INDEX invitations_by_lapse ON invitations (lapses_ms);

-- A friendship has a row each way.
CREATE TABLE friends (
    who BIGINT NOT NULL REFERENCES characters ON DELETE CASCADE,
    friend BIGINT NOT NULL REFERENCES characters ON DELETE CASCADE,
    PRIMARY KEY (who, friend)
);
CREATE INDEX friends_by_friend ON friends (friend);

-- Which zone of a land a party goes to, and in a dungeon, which copy is theirs.
CREATE TABLE places (
    -- A party, or in a dungeon a character who has none.
    owner BIGINT NOT NULL,
    -- The name in lower case.
    land TEXT NOT NULL,
    zone TEXT NOT NULL,
    -- NULL until someone is in it.
    copy_id BIGINT UNIQUE,
    lapses_ms BIGINT NOT NULL,
    PRIMARY KEY (owner, land)
);
CREATE INDEX places_by_lapse ON places (lapses_ms);

-- What has been done in a copy, with a row for each character who was paid for it.
CREATE TABLE milestones (
    copy_id BIGINT NOT NULL,
    milestone BIGINT NOT NULL,
    who BIGINT NOT NULL,
    at_ms BIGINT NOT NULL,
    PRIMARY KEY (copy_id, milestone, who)
);
CREATE INDEX milestones_by_age ON milestones (at_ms);

ALTER TABLE maps ADD COLUMN is_dungeon BOOLEAN NOT NULL DEFAULT FALSE;
-- The ground of one copy, with that copy's id.
ALTER TABLE maps ADD COLUMN is_copy BOOLEAN NOT NULL DEFAULT FALSE;

-- The zone that last released the character.
ALTER TABLE characters ADD COLUMN left_zone TEXT;
