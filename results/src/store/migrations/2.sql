-- 1 or 0 for a game of `arena serve`, and otherwise NULL. SQLite keeps those values in a row's header, so a listing
-- still does not read through the large columns.
ALTER TABLE games ADD COLUMN built_in1 INTEGER;
ALTER TABLE games ADD COLUMN built_in2 INTEGER;

-- A character for each move: the seat that chose it, or `a` and `b` for a pass that was forced on seat 1 and seat 2.
ALTER TABLE games ADD COLUMN movers TEXT;
UPDATE games SET movers = replayed_movers(game, options, moves);

-- The `cause` of a forfeit as JSON, or NULL.
ALTER TABLE games ADD COLUMN cause TEXT;

-- Version 0.1 kept a cause only in the words of `detail`.
UPDATE games SET cause = CASE
    WHEN reason <> 'illegal_move' THEN iif(detail GLOB '*exited with status 0*', '"normal_exit"', NULL)
    WHEN detail GLOB '*is legal: are x and y swapped[?])' THEN '"swapped_coordinates"'
    WHEN detail GLOB '*or name the game in the hello' THEN '"other_game"'
    WHEN detail GLOB '*the message is not JSON*' THEN '"not_json"'
    WHEN detail GLOB '*it answered `*' THEN '"gtp_failure"'
END
WHERE reason IN ('timeout', 'illegal_move', 'disconnect', 'crash');

-- NULL in a native game. `rules` and `payoffs` are JSON, and `scenes` is JSON that is compressed with zlib.
ALTER TABLE games ADD COLUMN rules TEXT;
ALTER TABLE games ADD COLUMN seed TEXT;
ALTER TABLE games ADD COLUMN payoffs TEXT;
ALTER TABLE games ADD COLUMN scenes BLOB;

-- JSON, or NULL where no move was measured.
ALTER TABLE games ADD COLUMN cpu_ms TEXT;

-- How often a stored result was replaced. Whoever keeps sums of results starts again when this changes.
CREATE TABLE revision (number INTEGER NOT NULL) STRICT;
INSERT INTO revision VALUES (0);

-- Every event, also one whose games were only imported and which therefore has no row in `events`.
CREATE TABLE event_order (
    seq INTEGER PRIMARY KEY AUTOINCREMENT, -- the order in which they were last run, or imported
    id  TEXT NOT NULL UNIQUE
) STRICT;
INSERT INTO event_order (id)
    SELECT event FROM games WHERE event IS NOT NULL AND event NOT IN (SELECT id FROM events)
    GROUP BY event ORDER BY min(seq);
INSERT INTO event_order (id) SELECT id FROM events ORDER BY seq;

CREATE TRIGGER event_is_run AFTER INSERT ON events BEGIN
    DELETE FROM event_order WHERE id = NEW.id;
    INSERT INTO event_order (id) VALUES (NEW.id);
END;
CREATE TRIGGER event_is_dropped AFTER DELETE ON events BEGIN
    DELETE FROM event_order WHERE id = OLD.id;
END;
CREATE TRIGGER event_is_imported AFTER INSERT ON games
WHEN NEW.event IS NOT NULL AND NOT EXISTS (SELECT * FROM event_order WHERE id = NEW.event) BEGIN
    INSERT INTO event_order (id) VALUES (NEW.event);
END;

-- 1 for a game that the teacher has voided, and otherwise NULL.
ALTER TABLE games ADD COLUMN void INTEGER;

-- What a league stores beside its games: its teams, their uploads, and the ratings that are fixed.
CREATE TABLE league_facts (
    seq    INTEGER PRIMARY KEY,
    league TEXT NOT NULL, -- its event
    key    TEXT NOT NULL,
    fact   TEXT NOT NULL, -- JSON
    UNIQUE (league, key)
) STRICT;
CREATE TABLE upload_logs (upload TEXT PRIMARY KEY, log TEXT NOT NULL) STRICT;
