select distinct relation,
       format('The policies of %s have no effect, because its row security is off. Enable row security, or drop them.',
              relation)
from policy
where not relrowsecurity
