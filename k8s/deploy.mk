# The image and the cluster. docs/kubernetes.md explains each target and variable.

MANIFESTS ?= k8s
CONFIG ?= $(MANIFESTS)/settings.yaml
ENGINE ?= $(notdir $(shell command -v docker || command -v podman || command -v buildah || echo docker))
CLUSTER := $(BIN)/python -m jobs.cluster

# Only the command line counts: a shell may have an IMAGE or an OUT for other reasons. Values stay text, whatever they hold.
given = $(if $(filter command line,$(origin $1)),$(value $1))
quoted = '$(subst ','\'',$1)'
option = $(if $(call given,$1),$2$(call quoted,$(call given,$1)))
each = $(foreach word,$(call given,$1),$2 $(call quoted,$(word)))
CHANGES = $(strip $(call option,IMAGE,--set cluster.image=) $(call option,OUT,--out=) $(call each,ARCHIVE,--archive) \
	$(call each,SET,--set) $(call each,RATERS,--rater))
TAG = $(call quoted,$(or $(call given,IMAGE),$(shell sed -n 's/^ *image: //p' $(MANIFESTS)/label.yaml)))

.PHONY: image push manifests deploy deploy-status undeploy test-cluster always

image:
	BUILDAH_LAYERS=true $(ENGINE) build --file docker/Dockerfile --tag $(TAG) $(BUILD_OPTIONS) \
		$(call option,BASE_IMAGE,--build-arg BASE_IMAGE=) $(call option,TORCH_INDEX_URL,--build-arg TORCH_INDEX_URL=) .

push:
	$(ENGINE) push $(PUSH_OPTIONS) $(TAG)

manifests: install
	$(CLUSTER) manifests $(MANIFESTS) --config $(CONFIG) $(CHANGES)

# Deploying applies the files as they are, unless the settings have changed since they were written.
$(MANIFESTS)/setup.yaml: $(CONFIG) $(if $(CHANGES)$(call given,CONFIG),always) | install
	$(CLUSTER) manifests $(MANIFESTS) --config $(CONFIG) $(CHANGES)

deploy-%: $(MANIFESTS)/setup.yaml always
	@$(CLUSTER) deploy $(MANIFESTS) $* $(if $(WAIT),--wait)

deploy: $(MANIFESTS)/setup.yaml
	@$(CLUSTER) deploy $(MANIFESTS) all --wait

deploy-status: install
	@$(BIN)/autotuab status --config $(CONFIG) --kubernetes

undeploy: install
	@$(CLUSTER) undeploy --config $(CONFIG)

# With TEST_KUBECONFIG, on that cluster. Otherwise on a one-node cluster that exists only while the tests run.
test-cluster: install $(MINIO)
	PATH="$(abspath $(dir $(MINIO))):$$PATH" $(if $(TEST_KUBECONFIG),,tests/cluster/harness/with-cluster.sh) \
		$(BIN)/pytest tests/cluster --durations=0 --durations-min=5 $(PYTEST_OPTIONS)
