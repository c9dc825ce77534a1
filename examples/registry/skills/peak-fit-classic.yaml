schema: trinity.hub.skill/v1
id: peak-fit-classic
name: Peak Fit Classic
owner: Materials Discovery Group
maintainers:
  - github: example-materials
description: >-
  Fits diffraction peaks one at a time. Alloy Atlas now fits the whole pattern.
trigger: An old analysis has to be repeated exactly.
domains: [materials, x-ray]
inputs: A two-column diffraction pattern.
outputs: Each peak's position, width and area.
source:
  repo: https://code.example.org/skills
  path: peak-fit-classic
  license: MIT
status: deprecated
added: "2026-05"
