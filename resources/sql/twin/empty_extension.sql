-- Extension $1 in version $2 and schema $3, as yet without members. No command makes one that has no control file.
insert into pg_extension (oid, extname, extowner, extnamespace, extrelocatable, extversion)
values (pg_nextoid('pg_extension', 'oid', 'pg_extension_oid_index'), $1, quote_ident(current_user)::regrole,
        $3::regnamespace, false, $2)
