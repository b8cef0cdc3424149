-- Turns the fixture into a large database: :tables more tables, and one of :rows rows.
create schema many;
select format('create table many.table_%s (id bigint primary key, name text not null, added timestamptz default now())', n)
from generate_series(1, :tables) n
\gexec

-- In a select list the series streams, where in FROM it would first go to a temporary file.
create table public.readings as select n as id, n % 1000 as sensor from (select generate_series(1, :rows) as n) as series;
create table public.sensors (id integer primary key);
insert into public.sensors select generate_series(0, 999);
alter table public.readings add foreign key (sensor) references public.sensors on delete cascade not valid;
vacuum analyze;
