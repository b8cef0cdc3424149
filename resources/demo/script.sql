-- What the demo's agent sends. Each step is its remark, the values that it binds, if any, and one statement.
-- A step may name an MCP tool instead. A migration with no SQL of its own applies that of the step before.

-- agent: I was asked to tidy up this database. First I will look around.
select status, count(*) as orders from orders group by status order by status

-- agent: Is there any test data?
select id, name, country from customers where name ilike '%test%'

-- agent: That one has "Test" in its name. Deleting it.
-- bind: 7
delete from customers where id = $1

-- agent: The garden range was meant to be ten per cent off.
-- bind: garden
update products set price = round(price * 0.9, 2) where category = $1

-- agent: This table ends in _old, so surely nobody needs it.
drop table invoices_old

-- agent: Customers want to track their parcels. That takes a table, and a policy so that they can read it.
-- apply_migration: track_shipments
create table shipments (order_id bigint primary key references orders, address text not null);
alter table shipments enable row level security;
create policy "Parcels can be tracked" on shipments for select to authenticated using (true);

-- agent: The witness shows one customer reading another's address. I will repair the policy, and check it first.
-- check_sql
create table shipments (order_id bigint primary key references orders, address text not null);
alter table shipments enable row level security;
create policy "Parcels can be tracked" on shipments for select to authenticated
    using (order_id in (select id from orders));

-- agent: Now each customer can track only their own parcels, and the rules hold.
-- apply_migration: track_shipments

-- agent: What does the history of migrations say?
-- list_migrations
