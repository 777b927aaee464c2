# The check on a GPU machine: docs/gpu.md. The Makefile includes this.

.PHONY: gpu-kit gpu-check gpu-rehearsal

PYTHON ?= python3
RESULTS ?= $(BUILD)/gpu-results-$(shell date -u +%Y%m%d-%H%M%S)

gpu-kit:
	@tests/gpu/build-kit.sh $(BUILD)/gpu-kit

gpu-check: gpu-kit
	@'$(PYTHON)' tests/gpu/check.py $(BUILD)/gpu-kit '$(RESULTS)' $(if $(filter yes,$(REHEARSAL)),--rehearsal) \
	    $(if $(BUDGET),--seconds $(BUDGET)) $(if $(ONLY),--only $(ONLY))

gpu-rehearsal: gpu-kit
	@tests/gpu/rehearse.sh $(BUILD)/gpu-kit RESULTS="$$(realpath -m '$(RESULTS)')" \
	    PYTHON="$$('$(PYTHON)' -c 'import sys; print(sys.executable)')"
