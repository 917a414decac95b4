-- The lines that edits in one direction leave changed. An edit that another undid is no change.
-- In: done(t, i), undone(t, i). Out: t, i.
SELECT t, i FROM {{ done }} AS d EXCEPT SELECT t, i FROM {{ undone }} AS u
