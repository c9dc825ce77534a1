# yaml-language-server: $schema=../../schemas/agent.schema.json
#
# A worked example. Its host is a reserved example name, so it is listed but never called.

schema: trinity.hub.agent/v1
id: super-ray
name: Super Ray
owner: Example X-ray Imaging Group

maintainers:
  - github: example-xray-group
    contact: super-ray@example.org

type: external
protocol: a2a

discovery:
  card_url: https://super-ray.example.org/.well-known/agent-card.json

auth:
  scheme: bearer

domains: [x-ray-microscopy, ptychography, tomography]

description: >-
  An example entry. Helps beamline users choose reconstruction settings for an X-ray scan,
  and works out why an image came out blurred.

skills:
  - id: plan-reconstruction
    description: Suggests an algorithm and starting parameters for a scan.
  - id: diagnose-artefacts
    description: Names the likely cause of rings, streaks or drift in an image.

homepage: https://example.org/super-ray
icon: "🔬"
color: "#0ea5e9"

status: pending
added: "2027-01"
