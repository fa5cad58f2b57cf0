-- A row is a record (docs/records.md). Lists and objects are JSON text.
CREATE TABLE games (
    seq           INTEGER PRIMARY KEY, -- the order of storing
    id            TEXT NOT NULL UNIQUE,
    event         TEXT,
    game          TEXT NOT NULL,
    options       TEXT NOT NULL,
    player1       TEXT NOT NULL,
    player2       TEXT NOT NULL,
    winner        INTEGER,
    reason        TEXT NOT NULL,
    detail        TEXT,
    score         TEXT NOT NULL,
    started_at    INTEGER,             -- milliseconds since 1970
    opening_plies INTEGER NOT NULL,
    moves         TEXT NOT NULL,
    board         TEXT NOT NULL,
    times_ms      TEXT NOT NULL,
    info          TEXT NOT NULL        -- last, so that a listing never reads through it
) STRICT;

CREATE INDEX games_by_start ON games (started_at);
CREATE INDEX games_by_game ON games (game);
CREATE INDEX games_by_event ON games (event) WHERE event IS NOT NULL;
CREATE INDEX games_by_player1 ON games (player1);
CREATE INDEX games_by_player2 ON games (player2);
