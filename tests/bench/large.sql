-- Turns the fixture into a large database: 1,000 more tables, and one of 10 million rows.
create schema many;
select format('create table many.table_%s (id bigint primary key, name text not null, added timestamptz default now())', n)
from generate_series(1, 1000) n
\gexec

create unlogged table public.readings as select n as id, n % 1000 as sensor from generate_series(1, 10000000) n;
create table public.sensors (id integer primary key);
insert into public.sensors select generate_series(0, 999);
alter table public.readings add foreign key (sensor) references public.sensors on delete cascade not valid;
vacuum analyze public.readings, public.sensors;
