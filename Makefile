# The first of these that runs and is new enough. `make PYTHON=python3.13` chooses another.
PYTHON ?= $(shell for name in python3.11 python3.12 python3.13 python3.14 python3 python; do \
	$$name -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2> /dev/null && echo $$name && break; done)
# `make TORCH=cpu` takes PyTorch's build without CUDA, which uv knows where to find. So do `auto` and `cu126`.
ifdef TORCH
INSTALL = .venv/bin/pip install --quiet uv && \
	.venv/bin/uv pip install --quiet --compile-bytecode --python .venv/bin/python --torch-backend $(TORCH)
else
INSTALL = .venv/bin/pip install --quiet
endif
export PATH := $(CURDIR)/.venv/bin:$(PATH)

.PHONY: demo test lint pytest docs examples bench accuracy pins

demo: .venv/.runtime
	. .venv/bin/activate && python scripts/train.py model=cnn_custom data=city10 -m seed=1,2,3

# The static checks and the manual use one core, so they run beside the tests.
test: .venv/.everything
	$(MAKE) --no-print-directory --keep-going --jobs 2 pytest lint docs

lint: .venv/.everything
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	.venv/bin/lint-imports

# Tests start many processes, and each would compile our modules again if no bytecode were kept.
pytest: .venv/.everything
	PYTHONDONTWRITEBYTECODE= OMP_NUM_THREADS=1 .venv/bin/pytest -n auto --maxprocesses 4 --dist loadgroup

# The site, in site/. It runs the notebook, and a warning or a dead link fails it.
docs: .venv/.everything
	OMP_NUM_THREADS=1 .venv/bin/python docs/examples.py --dry docs/notebook.ipynb
	.venv/bin/sphinx-build --quiet --fail-on-warning --fresh-env docs site

# Runs every example of the manual, and writes its outputs and pictures into the pages.
examples: .venv/.everything
	OMP_NUM_THREADS=1 .venv/bin/python docs/examples.py

bench: .venv/.everything
	.venv/bin/python -m benchmarks speed

accuracy: .venv/.everything
	.venv/bin/python -m benchmarks accuracy

pins:
	.venv/bin/pip freeze --exclude-editable --exclude uv > constraints.txt

.venv/pyvenv.cfg:
	$(or $(PYTHON),$(error urbanlab needs Python 3.11 or later, and none is on the PATH)) -m venv .venv

.venv/.runtime: pyproject.toml constraints.txt | .venv/pyvenv.cfg
	$(INSTALL) -c constraints.txt -e .
	touch $@

.venv/.everything: pyproject.toml constraints.txt | .venv/pyvenv.cfg
	$(INSTALL) -c constraints.txt -e '.[geo,docs,dev]'
	touch $@ .venv/.runtime
