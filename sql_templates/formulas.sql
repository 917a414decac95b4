{# Keep text from running as a formula in a spreadsheet, reversibly. The patterns are explained in syntax.py. #}

{% macro escape_formula(text) -%}
CASE WHEN {{ sql.matches(text, HIDDEN_FORMULA | literal) }}
        THEN {{ sql.put_between(text, ("(" ~ CELL_START ~ ")('*" ~ SIGN ~ ")") | literal, "'" | literal) }} || ' '
    WHEN {{ sql.matches(text, ("^" ~ FORMULA) | literal) }} THEN {{ "'" | literal }} || {{ text }}
    ELSE {{ text }} END
{%- endmacro %}

{# Takes the cell as it was written, before any trimming. #}
{% macro unescape_formula(text) -%}
CASE WHEN {{ text }} LIKE '% ' AND {{ sql.matches(text, (CELL_START ~ "'+" ~ SIGN) | literal) }}
        THEN {{ sql.put_between("left(%s, length(%s) - 1)" % (text, text), ("(" ~ CELL_START ~ ")'('*" ~ SIGN ~ ")") | literal, "''") }}
    WHEN {{ sql.matches(text, ("^'" ~ FORMULA) | literal) }} THEN substr({{ text }}, 2)
    ELSE {{ text }} END
{%- endmacro %}
