schema: trinity.hub.agent/v1
id: tremor
name: Tremor
owner: Seismic Network
maintainers:
  - github: example-seismic
    contact: seismic@example.org
type: external
protocol: rest
discovery:
  endpoint: https://tremor.example.org/ask
auth:
  scheme: bearer
domains: [seismology, instruments]
description: >-
  Picks arrivals in a seismogram, locates the event and tells a quarry blast from an earthquake.
skills:
  - id: pick-arrivals
    description: Marks P and S arrivals in a waveform.
  - id: locate-event
    description: Gives an epicentre and depth from three or more stations.
homepage: https://tremor.example.org
icon: "🌋"
color: "#dc2626"
status: pending
added: "2026-10"
