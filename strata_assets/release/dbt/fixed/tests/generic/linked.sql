{# As `relationships`, for a join on several columns. #}
{% test linked(model, columns, to, fields) %}

select own.*
from {{ model }} as own
anti join {{ to }} as other
    on ({% for name in columns %}own.{{ name }}, {% endfor %}) = ({% for name in fields %}other.{{ name }}, {% endfor %})
where {% for name in columns %}own.{{ name }} is not null{{ ' and ' if not loop.last }}{% endfor %}

{% endtest %}
