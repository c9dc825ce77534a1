schema: trinity.hub.agent/v1
id: canopy
name: Canopy
owner: Forest Ecology Lab
maintainers:
  - github: example-forest
    contact: forest@example.org
type: external
protocol: rest
discovery:
  endpoint: https://canopy.example.org/ask
auth:
  scheme: api_key
domains: [forests, remote-sensing, climate]
description: >-
  Measures tree height, cover and loss from lidar and satellite scenes, for a plot or a whole
  watershed.
skills:
  - id: canopy-height
    description: Builds a height map from a point cloud.
  - id: detect-loss
    description: Dates and outlines clearings between two scenes.
homepage: https://canopy.example.org
icon: "🌲"
color: "#16a34a"
status: pending
added: "2026-04"
