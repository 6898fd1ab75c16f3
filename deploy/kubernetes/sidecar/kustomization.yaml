apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../base, agent.yaml]
images:
  - { name: shadoweval, newName: registry.example.com/shadoweval, newTag: 0.1.0 }
