PYTHON ?= python3
BIN := .venv/bin
SECRETS := --itemset Chocolate,Donuts --itemset Milk,Tea --itemset Bread,Cheese,Coffee

.PHONY: demo test test-spark test-install lint bench docs

demo: .venv/base
	$(BIN)/coherent-sql mine fixtures/bakery.csv
	mkdir -p demo
	$(BIN)/coherent-sql hide fixtures/bakery.csv $(SECRETS) --method paper --out demo/inserted.csv --emit-sql demo/insert.sql --force
	sed -n '/^INSERT/,/;/p' demo/insert.sql
	$(BIN)/coherent-sql hide fixtures/bakery.csv $(SECRETS) --no-ledger --out demo/release.csv --force
	$(BIN)/coherent-sql verify demo/release.csv $(SECRETS)

test: .venv/extra-test
	$(BIN)/pytest -q -n auto

test-spark: .venv/extra-test .venv/extra-spark
	@command -v java >/dev/null || (apt-get update && apt-get install -y openjdk-17-jre-headless)
	$(BIN)/pytest -q -m spark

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

.venv/extra-%: .venv/base
	$(BIN)/pip install -q -e '.[$*]'
	touch $@
