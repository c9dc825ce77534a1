# A review of a fork's pull request gets a read-only token too. This run does nothing but end, which starts Review.
name: Reviewed

on:
  pull_request_review:
    types: [submitted, dismissed]

permissions: {}

concurrency:
  group: reviewed-${{ github.event.pull_request.number }}

jobs:
  signal:
    name: signal
    runs-on: ubuntu-latest
    timeout-minutes: 2
    steps:
      - run: echo "The Review workflow runs next."
