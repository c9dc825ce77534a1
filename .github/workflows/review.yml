# The judgement that counts: the `roster/review` status and the comment.
name: Review

on:
  # This trigger gives a write token for a fork's pull request, which is why zizmor flags it. It is safe here: only
  # the default branch is checked out and run, the pull request's files are read as data through the API, no
  # artifact or cache is restored, and of the event only the commit's id reaches a shell.
  workflow_run: # zizmor: ignore[dangerous-triggers]
    workflows: [Check, Reviewed]
    types: [completed]

permissions: {}

# One run at a time for a commit, so the last to write has read the latest reviews.
concurrency:
  group: review-${{ github.event.workflow_run.head_sha }}

jobs:
  judge:
    name: judge
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: read
      pull-requests: write # the comment
      statuses: write # roster/review
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          # Its tip now, since a run that is repeated keeps its first commit. History tells which ids were listed before.
          ref: ${{ github.event.repository.default_branch }}
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-node@820762786026740c76f36085b0efc47a31fe5020 # v7.0.0
        with:
          node-version: 24
          package-manager-cache: false
      - run: npm ci
      - name: Judge, set the status and comment
        run: npx --no -- roster review-pr
        env:
          GITHUB_TOKEN: ${{ github.token }}
      - name: Withdraw the last verdict if the install or Roster failed
        # Or a pass would outlive the approval that it rested on.
        if: ${{ !success() }}
        run: |
          curl -fsS --retry 2 -o /dev/null -H "Authorization: Bearer $GITHUB_TOKEN" \
            --json '{"context": "roster/review", "state": "error", "description": "Not judged: see the log of Review"}' \
            "$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/statuses/$HEAD_SHA"
        env:
          GITHUB_TOKEN: ${{ github.token }}
          HEAD_SHA: ${{ github.event.workflow_run.head_sha }}
