-- All of this is derived from `entries`, and running it again starts the index afresh.
DROP TABLE IF EXISTS search;
DROP TABLE IF EXISTS search_open;
DROP TABLE IF EXISTS search_names;
DROP TABLE IF EXISTS search_mark;

-- One row for each line of the history, under its sequence number. Filters are words too, which begin with `~`.
CREATE VIRTUAL TABLE search USING fts5(words, content = '', columnsize = 0, tokenize = "unicode61 tokenchars '~'");

-- `search` keeps no text, and can replace a row only when told what it held. So this keeps that for open requests.
CREATE TABLE search_open (
    request TEXT PRIMARY KEY,
    sequence INTEGER NOT NULL,
    state TEXT NOT NULL,
    words TEXT NOT NULL
) STRICT;

CREATE TABLE search_names (
    facet TEXT NOT NULL,
    name TEXT NOT NULL,
    PRIMARY KEY (facet, name)
) STRICT, WITHOUT ROWID;

-- The last entry that the index has taken in.
CREATE TABLE search_mark (
    sequence INTEGER NOT NULL
) STRICT;

INSERT INTO search_mark VALUES (0);
