# Runs the pull request's own code, so it gets a read-only token and nothing trusts its result.
# It has no path filter: a descriptor in the wrong folder must be seen, and a skipped check would block the merge.
name: Check

on:
  pull_request:
    # `edited` is how a change of base branch arrives.
    types: [opened, synchronize, reopened, edited]

permissions: {}

concurrency:
  group: check-${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  validate:
    name: validate
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: read
    outputs:
      tooling: ${{ steps.changed.outputs.tooling }}
    steps:
      # This is the pull request merged into its base, so HEAD^1 is the base.
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-node@820762786026740c76f36085b0efc47a31fe5020 # v7.0.0
        with:
          node-version: 24
          cache: npm
      - name: See whether more than entries changed
        id: changed
        run: |
          if ! git diff --quiet HEAD^1 HEAD -- . ':(exclude,glob)registry/*/[!_]*'; then
            echo "tooling=true" >> "$GITHUB_OUTPUT"
          fi
      - run: npm ci
      - name: Validate the merged result
        run: npx --no -- roster review --base HEAD^1 --annotate
      - name: Build the index
        # Status 1 is a fault in a file that this pull request does not touch, and the step above has shown it.
        run: npm run build-index || test $? -eq 1
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: index
          path: public/index.json
          retention-days: 7

  test:
    name: test
    needs: validate
    if: needs.validate.outputs.tooling == 'true'
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/setup-node@820762786026740c76f36085b0efc47a31fe5020 # v7.0.0
        with:
          node-version: 20
          cache: npm
      - run: bash .ci/run
