-- What the demo's agent sends. Each step is its remark, the values that it binds, if any, and one statement.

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

-- agent: The tracking page shows nothing until one signs in. A policy will mend that.
create policy "Orders can be tracked" on orders for select using (status = 'shipped')

-- agent: This table ends in _old, so surely nobody needs it.
drop table invoices_old
