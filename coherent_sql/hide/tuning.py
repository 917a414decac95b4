"""The constants of the hiders, each with its reason.

None of them decides whether a secret is hidden: the recount does. They trade time against rows, edits and damage.
Effort is counted in work and never in seconds, so that a seed repeats a run on any machine.
"""

from fractions import Fraction

RANDOM_MARGIN = (0.02, 0.10)  # a tie with the threshold would point at the secret, and a fixed margin would too
VIEW_ROUNDS = 12  # mending one view seldom exposes another, so more rounds mean that they pull against each other

# Links (link/)
SMALLEST_POOL = 20  # baskets that a --within value needs to be mixed by itself; in fewer, a line would hardly move
LINK_DEALS = 4  # chance leaves a link in one deal of twenty at most, so four in a row are no chance
FIRST_SCREEN = 20  # recommendations; a partner that luck puts there would be noticed, though it is no link
RULE_SIGMAS = 4  # nor is a rule that holds by this many standard deviations
MOST_DEALS = 100  # in a few dozen baskets, most deals may make some rule by chance
KEPT_SHARE = 0.9  # of a kept rule's baskets; a release that overlaps an earlier one cannot keep every count exact

# Insertion: the types of row (insert/candidates.py)
MOST_COMBINATIONS = 5_000  # of sensitive items, read from real baskets; rarer ones would seldom be chosen
LISTED_ITEMS = 8  # every combination of this many items is tried; more would give over 256 types
MOST_CORES = 300  # in a block, beyond one for each side of each rule; more slow the solver and seldom help
PACKED_CORES = 100  # drawn at random where the items are too many to list
SPARE_MIXED_ROWS = 16  # over all quotas, so that a small plan is never rationed
EXCESS_COST, UNSEEN_COST = 4, 20  # of a row over its quota, and of a core that no basket shows; a plain row costs 1

# Insertion: the integer program (insert/sizing.py)
RULES_AT_ONCE = 150  # most rules fall with the strongest, so the others enter only when they do not
RULES_TO_SOLVE_AGAIN = 60  # with more, a second search takes seconds to save fewer rows than the margin adds
MOST_ROW_TERMS = 100_000  # rules times types; a larger program takes seconds just to build
MOST_WEIGHT = 20_000  # a heavier program would not finish its first branch, so it keeps its guessed ways
SIZING_WORK = 150_000_000_000  # branches times the square of the weight, which is about how the time grows
MOST_NODES, GUESS_NODES = 5_000, 20  # branches to prove the fewest rows, and to round a guess
GENTLE_SHARE = 200  # sparing bystanders gets this much less work, since filler mends most harm anyway

# Insertion: filler (insert/filler.py), set by how well a classifier tells inserted baskets from real ones
DONORS, ALL_DONORS = 400, 4_000  # for each core, and over all cores: enough variety, and quick to compare
FEW_DONORS = 20  # fewer are used once each, since their quirks would stand out if repeated
DONOR_USES = 8  # rows from one donor, before donors are drawn from all baskets
NEIGHBOURS, NEIGHBOUR_WORK = 4, 20_000_000  # of each donor, and the joined lines spent on finding them
LIKENESS = 0.85  # a row's overlap with its donor's neighbours, as a share of the donor's own
SPREAD = 0.1  # how far a stand-in may be from an item, as a share of its rank
DRAWS = 8  # random tries at a row or an item, after which more seldom succeed

# Insertion: the local search (insert/search.py, insert/optimal.py)
MOST_BYSTANDERS = 60_000  # the weakest rules are watched; stronger ones are seldom harmed
MENDING_WORK = 1_200_000  # rules recounted in one call, which takes a second or two
EDITING = 0.2  # the cost of changing an item in every row, where harming a rule costs 1
PARTNERS = 5  # items that split the rows when one is moved towards the filler; each doubles the parts
TRIES, SMALL_TRIES = 3, 6  # each mines the data again, so small data can afford more
SMALL_LINES, SMALL_BYSTANDERS = 400_000, 10_000  # below these, mining takes a fraction of a second

# Removal: what one round takes on. The next round sees to any secret that was left out.
MOST_ITEM_RULES, PAPER_RULES_AT_ONCE = 60_000, 10_000  # hiding the most confident rules hides most of the others
MOST_BORDER_ITEMSETS, MOST_BORDER_RULES = 20_000, 40_000  # those most at risk; the audit counts all the damage
NEAR_MISS = Fraction(3, 4)  # of the confidence: how far down to look when there are too many splits to list
SPARE_REMOVALS = 10  # on top of twice what hiding needs, so that small plans can prop up a confidence too
ITEMSET_WEIGHT = 2**-10  # beside a rule's 1: among plans that harm as many rules, spare the itemsets
MOST_GROUPS, MOST_GROUPING_ITEMS = 60_000, 2_500  # groups are read into Python, so they must stay few
MOST_REMOVALS, MOST_HITS = 150_000, 12_000_000  # these keep the arrays within a few hundred MB
MOST_VICTIM_TRIES = 200_000  # the sets worth removing can be exponentially many
FEW_SECRETS = 60  # up to here it is cheap to try hiding a secret item by removing its partners
MOST_VALUE_ROUNDS = 40  # a new value seldom brings a secret back, so more rounds mean that it always will

# Removal: the local search (remove/search.py) and the integer program (remove/program.py)
WORK_PER_REMOVAL, WORK_PER_BYSTANDER = 160_000, 25_000  # array elements visited; on sparse data more did no better
SEARCH_WORK = 800_000_000  # at most, which takes a second or so; twice as much spared no more rules
STEP_WORK = 60_000  # what a step costs however small its arrays
EPOCHS = 16  # each narrows the blur and draws a new core
CORE_HITS, CORE_CONDITIONS = 300_000, 4_000  # a core this small is priced in a millisecond; smaller ones mislead
SWITCHES = 0.1  # the share of tries that give up one set of victims altogether
MOST_STEPS = 3_000  # of one repair; the next round takes over from one that does not finish
MOST_PROGRAM_CONDITIONS, MOST_REMOVAL_TERMS = 120, 20_000  # past these the solver seldom beats the search
WIDEST_INTEGER = 400  # the solver is slow on wider ones, so those are solved as fractions and rounded
REMOVAL_NODES = 100  # settles small problems; large ones would need far more
