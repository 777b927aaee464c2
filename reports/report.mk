# The goals for campaign folders and their report. The Makefile includes this.
#
# make test-kills    50 campaigns, each ended by SIGKILL

.PHONY: test-kills

test-kills:
	@$(PACKAGES) install build test
	@$(MAKE) -s $(JOBS) all
	@EDGEWISE=$(BUILD)/edgewise scripts/run-tests tests/slow/kills.sh

$(BUILD)/reports/html/report.o: reports/html/report.css reports/html/report.js
