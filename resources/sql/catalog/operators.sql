select oid, oprnamespace, oprname, oprleft, oprright, oprcode::oid, array[oprcom, oprnegate]
from pg_operator
where oid between $1 and $2
