select polrelid, polname, polcmd, concat(polqual, ' ', polwithcheck)
from pg_policy
where polrelid between $1 and $2
order by polname
