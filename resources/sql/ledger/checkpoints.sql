CREATE TABLE checkpoints (
    sequence INTEGER PRIMARY KEY,
    statement TEXT NOT NULL,
    signature TEXT NOT NULL
) STRICT;

CREATE TABLE last_checkpoint (
    statement TEXT NOT NULL,
    signature TEXT NOT NULL
) STRICT;
