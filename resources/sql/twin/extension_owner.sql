-- There is no ALTER EXTENSION ... OWNER TO. Only what the twin's superuser has just created changes hands.
update pg_extension set extowner = quote_ident($2)::regrole
where extname = $1 and pg_get_userbyid(extowner) = current_user
