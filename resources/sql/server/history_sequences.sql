-- The columns of the table $1 that a sequence numbers, each with that sequence.
select a.attname, numbering.sequence
from pg_attribute a, pg_get_serial_sequence($1::text, a.attname::text) as numbering(sequence)
where a.attrelid = $1::text::regclass and a.attnum > 0 and not a.attisdropped and numbering.sequence is not null
  and a.atttypid = any ('{int2,int4,int8}'::regtype[])
