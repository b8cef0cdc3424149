-- Each table's name, its number of rows, and a checksum of them. query_to_xml runs a query that is built as text.
select name, content.rows, content.checksum
from pg_tables,
     format('%I.%I', schemaname, tablename) as name,
     format('select count(*) as rows, md5(string_agg(t::text, '''' order by t::text)) as checksum from %s t', name)
         as query,
     xmltable('/row' passing query_to_xml(query, false, true, '') columns rows bigint, checksum text) as content
where schemaname in ('auth', 'public')
