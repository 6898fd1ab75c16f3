# Replace the service, the slices and the graders with your own. The tokens come from the Secret `shadoweval`.
service: my-agent
http: { host: 0.0.0.0 }
auth:
  tokens:
    - { name: agent, token: "${INGEST_TOKEN}", roles: [ingest] }
    - { name: operator, token: "${OPERATOR_TOKEN}", roles: [triage, approve] }
sample: { rate: 1 } # so that a first record shows; the default is 0.05
slices: [intent]
versions: [prompt, model]
graders:
  no_promises: { type: forbidden, phrases: [guaranteed, гарантир*] }
  tools_work: { type: tool, no_errors: true }
