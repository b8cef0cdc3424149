-- Rows and callers for tests/corpus/freight, on which behaviour.sql tells mutants apart. The verdict never sees them.
insert into freight.carriers values ('AA', 'Ash'), ('BB', 'Birch');
insert into freight.depots values
    ('AA', 'hub', null, true, false), ('AA', 'east', 'hub', true, true), ('AA', 'dock', 'east', false, false),
    ('BB', 'east', null, false, true), ('BB', 'hub', 'east', true, false);
insert into freight.dispatchers values ('a1', 'AA', 'east', true), ('a2', 'AA', 'hub', false), ('b1', 'BB', 'hub', true);
insert into freight.drivers values (1, 'AA', '555-01', 100), (2, 'AA', null, 200), (3, 'BB', '555-03', 300);
insert into freight.shippers values ('mill', 'Mill'), ('shop', 'Shop'), ('farm', 'Farm');
insert into freight."Consignments" values
    ('AA', 1, 'hub', 'mill', 'shop', 1, 'draft', 5), ('AA', 2, 'east', 'shop', 'mill', 2, 'draft', 5),
    ('AA', 3, 'dock', 'farm', 'mill', 1, 'booked', 5), ('AA', 4, 'hub', 'farm', 'shop', 2, 'booked', 5),
    ('AA', 5, 'east', 'mill', 'farm', 1, 'delivered', 5), ('BB', 1, 'east', 'farm', 'shop', 1, 'booked', 5),
    ('BB', 2, 'hub', 'farm', 'mill', null, 'draft', 5);
insert into freight.scans values
    ('AA', 1, '2025-03-01', 1, false), ('AA', 3, '2026-03-01', 1, true), ('AA', 4, '2026-03-01', 2, false),
    ('BB', 1, '2025-03-01', 1, false), ('BB', 2, '2026-03-01', 3, false);
insert into freight.bulletins values
    (1, 'AA', 'a1', '{drivers}', 'Ice'), (2, 'AA', 'a2', '{visitors,drivers}', 'Closed'), (3, 'AA', 'a2', '{}', 'Audit'),
    (4, 'BB', 'b1', '{drivers}', 'Fog'), (5, 'BB', 'a1', '{visitors}', 'Open');

create temp table callers (role, settings) as
    select 'dispatch', jsonb_build_object('app.login', login, 'app.carrier', carrier) from freight.dispatchers
    union all select 'cab', jsonb_build_object('app.badge', badge, 'app.carrier', carrier) from freight.drivers
    union all select 'Portal', jsonb_build_object('app.account', account) from freight.shippers
    union all select 'kiosk', '{}';
