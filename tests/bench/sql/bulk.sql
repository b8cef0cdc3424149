-- A table of :rows rows, each 100 bytes in COPY's text, and an empty one of the same shape.
create table public.source as
    select n as id, repeat('x', 98 - length(n::text)) as filler from (select generate_series(1, :rows) as n) as series;
create table public.sink (like public.source) with (autovacuum_enabled = false);
vacuum analyze public.source;
