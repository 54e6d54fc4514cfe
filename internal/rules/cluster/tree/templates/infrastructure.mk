# "windlass cluster deploy" does all of this. By hand, first export each variable of variables.tf as TF_VAR_<name>.
TOFU ?= tofu

.PHONY: plan apply init
plan apply: init
	$(TOFU) $@

init:
	$(TOFU) init
