-- The moments that lie just within an interval of now, rounded as coarsely as it allows so that they repeat.
select start - span * 0.9, start + span * 0.9
from (select $1::interval) given (span),
     date_trunc(case when span >= '10 days' then 'day' when span >= '10 hours' then 'hour' else 'minute' end, now()) start
