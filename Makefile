PYTHON ?= $(shell command -v python3.11 || echo python3)
export PATH := $(CURDIR)/.venv/bin:$(PATH)

.PHONY: demo test bench accuracy pins

demo: .venv/.runtime
	. .venv/bin/activate && python scripts/train.py model=cnn_custom data=city10 -m seed=1,2,3

test: .venv/.everything
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	.venv/bin/lint-imports
	OMP_NUM_THREADS=1 .venv/bin/pytest -n auto --maxprocesses 4 --dist loadgroup

bench: .venv/.everything
	.venv/bin/python -m benchmarks speed

accuracy: .venv/.everything
	.venv/bin/python -m benchmarks accuracy

pins:
	.venv/bin/pip freeze --exclude-editable > constraints.txt

.venv/pyvenv.cfg:
	$(PYTHON) -m venv .venv

.venv/.runtime: pyproject.toml constraints.txt | .venv/pyvenv.cfg
	.venv/bin/pip install --quiet -c constraints.txt -e .
	touch $@

.venv/.everything: pyproject.toml constraints.txt | .venv/pyvenv.cfg
	.venv/bin/pip install --quiet -c constraints.txt -e '.[geo,dev]'
	touch $@ .venv/.runtime
