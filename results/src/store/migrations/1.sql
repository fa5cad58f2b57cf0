-- A row is a record (docs/records.md). Lists and objects are JSON text.
CREATE TABLE games (
    seq           INTEGER PRIMARY KEY, -- the order of storing
    id            TEXT NOT NULL UNIQUE,
    event         TEXT,
    pair          INTEGER,
    digests       TEXT NOT NULL,
    game          TEXT NOT NULL,
    options       TEXT NOT NULL,
    player1       TEXT NOT NULL,
    player2       TEXT NOT NULL,
    humans        TEXT NOT NULL,
    winner        INTEGER,
    reason        TEXT NOT NULL,
    detail        TEXT,
    score         TEXT NOT NULL,
    started_at    INTEGER,             -- milliseconds since 1970
    opening_plies INTEGER NOT NULL,
    moves         TEXT NOT NULL,
    board         TEXT NOT NULL,
    times_ms      TEXT NOT NULL,
    info          TEXT NOT NULL,       -- the large ones last, so that a listing never reads through them
    output        TEXT NOT NULL
) STRICT;

CREATE INDEX games_by_start ON games (started_at);
CREATE INDEX games_by_pair ON games (event, pair) WHERE event IS NOT NULL;

-- Each lists its games in the order of storing, so that a page of history needs no sorting.
CREATE INDEX games_by_game ON games (game);
CREATE INDEX games_by_event ON games (event) WHERE event IS NOT NULL;
CREATE INDEX games_by_player1 ON games (player1);
CREATE INDEX games_by_player2 ON games (player2);
CREATE INDEX games_by_players ON games (player1, player2);
CREATE INDEX games_drawn ON games (seq) WHERE winner IS NULL AND reason = 'finished';
CREATE INDEX games_aborted ON games (seq) WHERE reason = 'aborted';
CREATE INDEX games_forfeited ON games (seq) WHERE reason IN ('timeout', 'illegal_move', 'disconnect', 'crash');

-- What it takes to go on with a match or a tournament. Its results are in its games alone.
CREATE TABLE events (
    seq  INTEGER PRIMARY KEY AUTOINCREMENT, -- the order in which they were last run
    id   TEXT NOT NULL UNIQUE,
    plan TEXT NOT NULL
) STRICT;

-- What the engine found in a game (docs/analysis.md). Losses and marks are derived from it.
CREATE TABLE analyses (
    game_id   TEXT PRIMARY KEY REFERENCES games (id) ON DELETE CASCADE,
    version   INTEGER NOT NULL, -- of the engines
    effort    REAL NOT NULL,
    positions TEXT NOT NULL     -- the best move and seat 1's value, at the start and after each move
) STRICT;
