# A team's bridge with a pool of browsers. docs/kubernetes.md has the steps.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

namespace: tabbridge

resources:
  - bridge.yaml
  - browsers.yaml
  - network-policies.yaml

# One image for both, since a Playwright server refuses a client of another version.
images:
  - name: tabbridge
    newName: registry.example.com/tabbridge
    newTag: "1"

configMapGenerator:
  - name: tabbridge
    files:
      - tabbridge.toml

# With a hash in the name, each change of the config would restart the bridge and close every tab.
generatorOptions:
  disableNameSuffixHash: true
