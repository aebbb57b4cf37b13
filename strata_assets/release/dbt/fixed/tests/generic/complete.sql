{# The rows that lack a measure, when fewer than its floor have it. A qualifier such as "not detected" is a value. #}
{% test complete(model, floors) %}

with gaps as (
    select
        _row_id,
        _source_document,
        _source_page,
        unnest([
            {%- for columns, floor in floors.items() %}
            {'measure': '{{ columns }}', 'floor': {{ floor }}, 'is_filled': {{ columns | replace(',', ' is not null or') }} is not null},
            {%- endfor %}
        ], recursive := true)
    from {{ model }}
)

select measure, _row_id, _source_document, _source_page
from gaps
qualify not is_filled and count_if(is_filled) over (partition by measure) < floor * count(*) over (partition by measure)

{% endtest %}
