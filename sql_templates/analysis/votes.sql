-- Each item votes for its best partners only.
-- In: ranked (from counting/ranked_partners), weight, most. Out: item, partner, n_both, n_item, cosine, weight.
SELECT item, partner, n_both, n_item, cosine, {{ weight }} AS weight FROM {{ ranked }} AS p WHERE place <= {{ most }}
