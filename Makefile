PYTHON ?= python3
BIN := .venv/bin
# Tests run side by side, and threads that wait for a core would spin.
PYTEST := OMP_NUM_THREADS=1 TYPOSCOPE_OFFLINE=1 PATH="$$PATH:$(CURDIR)/.tools/bin" $(BIN)/pytest
JOB ?= quickstart
# Or a folder with the tables of transfer results.
TRANSFER ?= published

.PHONY: install demo test test-quick test-wheel test-cluster test-k8s lint benchmarks model head k8s-secrets k8s-job

install: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@

# The servers that the cluster's tests start.
.tools/installed:
	micromamba create --yes --quiet --prefix $(CURDIR)/.tools --channel conda-forge \
		postgresql=18 seaweedfs=4.18 etcd kubernetes-server kubernetes-client
	touch $@

demo: install
	$(BIN)/typoscope run quickstart

test: install
	$(PYTEST) --numprocesses 2 --dist loadfile

# Without Ray, real data sets or long training.
test-quick: install
	$(PYTEST) --numprocesses 2 --dist loadfile -m 'not slow'

# The wheel, installed apart from the checkout and used from another folder.
test-wheel: install
	set -e; place=$$(mktemp -d); trap 'rm -rf "$$place"' EXIT; \
	$(BIN)/python -m pip wheel --quiet --no-deps --wheel-dir "$$place" .; \
	$(BIN)/python -m pip install --quiet --no-deps --target "$$place/site" "$$place"/*.whl; \
	cd "$$place"; export PYTHONPATH="$$place/site" TYPOSCOPE_OFFLINE=1; \
	$(CURDIR)/$(BIN)/python -c "import typoscope; assert '/site/' in typoscope.__file__"; \
	site/bin/typoscope predict $(CURDIR)/examples/turkish.txt --plot order.png | grep SOV; \
	site/bin/typoscope predict $(CURDIR)/examples/translation/turkish.txt \
		--translation $(CURDIR)/examples/translation/english.txt | grep SOV; \
	site/bin/typoscope predict $(CURDIR)/examples/glossed.txt | grep SOV; \
	site/bin/typoscope run quickstart --set 'then=[]' --set systems.hand.search=null

test-cluster: install .tools/installed
	$(PYTEST) tests/cluster

test-k8s: install .tools/installed
	$(PYTEST) tests/k8s

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

benchmarks: install
	for name in commands distances featurize scaling search training; do $(BIN)/python benchmarks/$$name.py || exit; done

# Train the models that ship in the package. Each job uses those before it.
model: install
	set -e; for job in directionality-release:. english-analyser:english text-release:text; do \
		$(BIN)/typoscope run $${job%:*} --out workspace/results/$${job%:*}; \
		cp workspace/results/$${job%:*}/model/* platform/typoscope/model/$${job#*:}; done
	$(BIN)/typoscope run atlas --set 'atlas=[sib-200, udhr]' --out workspace/results/atlas
	cp workspace/results/atlas/atlas.parquet platform/typoscope/model/
	$(BIN)/typoscope run imputer-release --out workspace/results/imputer-release
	cp workspace/results/imputer-release/model/* platform/typoscope/model/imputer
	$(BIN)/typoscope run transfer --set transfer=$(TRANSFER) --out workspace/results/transfer
	cp workspace/results/transfer/model/* platform/typoscope/model/transfer

# A Ray head for `ray job submit`, on loopback only.
head: install
	$(BIN)/python -m typoscope.runtime.head

k8s-secrets: k8s/base/secrets.env

k8s/base/secrets.env:
	@umask 077; for name in auth_token POSTGRES_PASSWORD AWS_ACCESS_KEY_ID AWS_SECRET_ACCESS_KEY; do \
		echo "$$name=$$($(PYTHON) -c 'import secrets; print(secrets.token_hex(20))')"; done > $@

# JOB may hold options too. It is read from the environment, so that its quotes survive.
k8s-job: export ENTRYPOINT = typoscope run $(JOB)
k8s-job:
	@kubectl kustomize k8s/job | kubectl patch --local --filename - --type merge --output yaml \
		--patch "$$($(PYTHON) -c 'import json, os; print(json.dumps({"metadata": {"name": None, \
		"generateName": "job-"}, "spec": {"entrypoint": os.environ["ENTRYPOINT"]}}))')" \
		| kubectl create --filename - $(KUBECTL_FLAGS)
