# A sourced ROS is used where there is one; otherwise rclpy comes from PyPI into .venv.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
ROS := $(if $(ROS_DISTRO),,$(VENV)/has-ros)

export ROS_AUTOMATIC_DISCOVERY_RANGE := LOCALHOST
export ROS_LOCALHOST_ONLY := $(if $(filter humble,$(ROS_DISTRO)),1,0)

.PHONY: demo test lint bench

demo: $(VENV)/has-test $(ROS)
	$(BIN)/neurocontrol demo --plot out/demo.png

test: $(VENV)/has-test $(ROS)
	$(BIN)/python -m pytest

lint: $(VENV)/has-lint $(ROS)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: $(VENV)/has-bench
	$(BIN)/python -m benchmark

$(BIN)/python:
	$(PYTHON) -m venv $(if $(ROS_DISTRO),--system-site-packages) $(VENV)

$(VENV)/has-%: setup.py | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[$*]'
	@touch $@
