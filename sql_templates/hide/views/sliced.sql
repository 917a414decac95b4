-- Each row with the --within value of its basket.
-- In: table(tid, grp, ...), columns (its others), groups(t, value). Out: tid, the columns, grp.
SELECT s.tid, {% for column in columns %}s.{{ column }}, {% endfor %}g.value AS grp FROM {{ table }} AS s JOIN {{ groups }} AS g ON g.t = s.tid
