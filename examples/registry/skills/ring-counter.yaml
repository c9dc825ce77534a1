schema: trinity.hub.skill/v1
id: ring-counter
name: Ring Counter
owner: Forest Ecology Lab
maintainers:
  - github: example-forest
description: >-
  Counts and measures growth rings in a scanned core, and cross-dates them against a regional
  chronology.
trigger: Someone asks how old a tree is, or for its ring widths.
domains: [forests, climate]
inputs: A scan of a sanded core, at 1200 dpi or more.
outputs: A table of ring widths by year.
source:
  repo: https://code.example.org/skills
  path: ring-counter
  license: MIT
status: active
added: "2026-05"
