-- The baskets of a view that have gone out: those of this release that did, and all of earlier releases.
-- In: baskets(t, tid) of the view, frozen(t), n_baskets (of this release). Out: t.
SELECT t FROM {{ baskets }} AS b WHERE tid >= {{ n_baskets }} OR tid IN (SELECT t FROM {{ frozen }} AS f)
