create table items (id integer primary key, name text, price numeric, token uuid);
insert into items
select n, 'café ' || n, n + 0.25, ('00000000-0000-0000-0000-' || lpad(n::text, 12, '0'))::uuid
from generate_series(1, 100) as n;
