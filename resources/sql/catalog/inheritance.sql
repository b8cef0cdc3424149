select inhrelid, inhparent from pg_inherits where inhrelid between $1 and $2 order by inhrelid, inhseqno
