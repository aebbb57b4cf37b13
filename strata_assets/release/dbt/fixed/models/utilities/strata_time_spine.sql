-- One row per day.
select cast(range as date) as date_day
from range(date '1900-01-01', date '2100-01-01', interval 1 day)
