to_char(now() at time zone 'UTC', 'YYYYMMDDHH24MISS')
