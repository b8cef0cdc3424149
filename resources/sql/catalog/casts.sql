select castsource, casttarget, castfunc, castcontext from pg_cast where oid between $1 and $2
