-- Which of the transactions $1, all of which wrote rows that this backend sees, are its own: no other that is still
-- in progress has visible rows.
select writer
from unnest($1::int8[]) writer,
     lateral (select pg_current_xact_id_if_assigned()::text::int8) own(top),
     lateral (select (writer - top) & 4294967295) later(distance)
where case when distance < 1073741824 then pg_xact_status((top + distance)::text::xid8) = 'in progress' end
