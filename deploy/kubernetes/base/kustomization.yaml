apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [volume.yaml]
# The generated name changes with the file, so applying an edit restarts the monitor.
configMapGenerator:
  - name: shadoweval
    files: [shadoweval.yaml]
