PYTHON ?= python3
BIN := .venv/bin
SECRETS := --itemset Chocolate,Donuts --itemset Milk,Tea --itemset Bread,Cheese,Coffee

.PHONY: demo test test-sweep test-spark test-spark-oldest test-install lint bench docs

demo: .venv/base
	$(BIN)/coherent-sql mine fixtures/bakery.csv
	mkdir -p demo
	$(BIN)/coherent-sql hide fixtures/bakery.csv $(SECRETS) --out demo/release.csv --force
	$(BIN)/coherent-sql verify demo/release.csv $(SECRETS)
	$(BIN)/coherent-sql hide fixtures/bakery.csv $(SECRETS) --method paper --out demo/inserted.csv --emit-sql demo/insert.sql --force
	sed -n '/^INSERT/,/;/p' demo/insert.sql

test: .venv/extra-test
	$(BIN)/pytest -q -n auto

# Every seed of the property tests, and the larger public data sets.
test-sweep: .venv/extra-test
	$(BIN)/pytest -q -n auto --sweep

test-spark: .venv/extra-test .venv/extra-spark-connect
	@command -v java >/dev/null || (apt-get update && apt-get install -y openjdk-17-jre-headless)
	$(BIN)/pytest -q -m spark -n 2 --dist loadfile $(if $(SWEEP),--sweep)

# The oldest Spark that is supported, in an environment of its own: one search, one plan, and Spark Connect.
test-spark-oldest: .venv/spark-oldest/ready
	.venv/spark-oldest/bin/pytest -q -m spark tests/test_spark_connect.py \
		'tests/test_engines.py::test_rules_equal_the_oracle[spark-0]' \
		'tests/test_engines.py::test_a_classic_plan_passes_duckdbs_verify[spark-paper]'

test-install: .venv/extra-test
	$(BIN)/pytest -q -m install

lint: .venv/extra-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict

bench: .venv/extra-bench
	$(BIN)/python benchmarks/speed.py $(if $(DATA),--data $(DATA))

docs: .venv/base
	$(BIN)/python docs/reference.py > docs/commands.md
	$(BIN)/coherent-sql sql mine > examples/mine.sql

.venv/base: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -e .
	touch $@

.venv/spark-oldest/ready: pyproject.toml
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/pip install -q -e . pytest 'pyspark[connect]==4.0.*'
	touch $@

.venv/extra-%: .venv/base
	$(BIN)/pip install -q -e '.[$*]'
	touch $@
