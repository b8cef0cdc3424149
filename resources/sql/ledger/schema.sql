CREATE TABLE entries (
    sequence INTEGER PRIMARY KEY,
    time TEXT NOT NULL,
    kind TEXT NOT NULL,
    version INTEGER NOT NULL,
    request TEXT NOT NULL,
    hash TEXT NOT NULL,
    body TEXT NOT NULL,
    document BLOB NOT NULL
) STRICT;

CREATE INDEX entries_by_request ON entries (request, kind);

CREATE INDEX requests_in_order ON entries (sequence) WHERE kind = 'request_opened';

CREATE TABLE head (
    sequence INTEGER NOT NULL,
    hash TEXT NOT NULL
) STRICT;

INSERT INTO head VALUES (0, '');
