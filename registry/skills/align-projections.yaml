# yaml-language-server: $schema=../../schemas/skill.schema.json
#
# A worked example. Its repository is on a reserved example host.

schema: trinity.hub.skill/v1
id: align-projections
name: Align Projections
owner: Example X-ray Imaging Group

maintainers:
  - github: example-xray-group

description: >-
  An example entry. Finds the rotation axis of a tomography scan and takes the stage's drift
  out of each projection.

trigger: The user asks to align a scan, or says that a reconstruction shows double edges.
domains: [tomography, image-processing]

inputs: A stack of projections and the angle of each.
outputs: The aligned stack, and a plot of the shifts.

source:
  repo: https://code.example.org/imaging/procedures
  path: align-projections
  license: MIT

status: experimental
added: "2027-01"
