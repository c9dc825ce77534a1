schema: trinity.hub.skill/v1
id: unit-check
name: Unit Check
owner: Research Data Office
maintainers:
  - github: example-research
description: >-
  Finds columns whose values do not fit their stated units, before they reach a plot or a paper.
trigger: A table is about to be merged, plotted or deposited.
domains: [data]
inputs: A CSV file with units in its header.
outputs: The suspect columns, each with the likely unit.
source:
  repo: https://code.example.org/skills
  path: unit-check
  license: MIT
status: experimental
added: "2026-05"
