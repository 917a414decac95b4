-- In: values(value). Out: kind, each JSON type among them.
SELECT DISTINCT json_type(value) AS kind FROM {{ values }}
