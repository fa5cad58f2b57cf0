-- 1 or 0 for a game of `arena serve`, and otherwise NULL. SQLite keeps those values in a row's header, so a listing
-- still does not read through the large columns.
ALTER TABLE games ADD COLUMN built_in1 INTEGER;
ALTER TABLE games ADD COLUMN built_in2 INTEGER;

-- How often a stored result was replaced. Whoever keeps sums of results starts again when this changes.
CREATE TABLE revision (number INTEGER NOT NULL) STRICT;
INSERT INTO revision VALUES (0);
