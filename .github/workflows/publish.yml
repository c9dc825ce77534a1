# Publishes public/ (the index, the catalogue and health.json) to GitHub Pages. Nothing is committed.
name: Publish

on:
  push:
    branches: [main]
  schedule:
    - cron: "17 */3 * * *"
  workflow_dispatch:

permissions: {}

concurrency:
  group: publish

jobs:
  build:
    name: build
    runs-on: ubuntu-latest
    timeout-minutes: 25
    permissions:
      contents: read
      pages: read # the site's address
    outputs:
      # With no copy of the history in hand, a scheduled deploy would only wipe the published one.
      deploy: ${{ github.event_name != 'schedule' || steps.keep.outcome != 'skipped' }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          # The tip, so that repeating an old run does not publish an old index.
          ref: main
          persist-credentials: false
      - uses: actions/setup-node@820762786026740c76f36085b0efc47a31fe5020 # v7.0.0
        with:
          node-version: 24
          package-manager-cache: false
      - run: npm ci

      # No step of the sweep may stop the index from being published.
      - name: Restore the spare copy of the history
        # A deploy replaces the whole site. If the published history cannot be fetched, this copy goes out as it is.
        uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
        continue-on-error: true
        with:
          path: public/health.json
          key: health-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: health-
      - name: Find the site's address
        id: pages
        continue-on-error: true
        run: |
          pages=$(curl -fsS -H "Authorization: Bearer $GITHUB_TOKEN" "$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/pages")
          echo "url=$(node -p 'JSON.parse(process.argv[1]).html_url' "$pages")" >> "$GITHUB_OUTPUT"
        env:
          GITHUB_TOKEN: ${{ github.token }}
      - name: Check that the agents answer
        if: steps.pages.outcome == 'success'
        continue-on-error: true
        timeout-minutes: 12
        run: npx --no -- roster health --timeout 15 --url "$SITE_URL"
        env:
          SITE_URL: ${{ steps.pages.outputs.url }}
      - name: Keep a spare copy of the history
        id: keep
        if: hashFiles('public/health.json') != ''
        uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
        continue-on-error: true
        with:
          path: public/health.json
          key: health-${{ github.run_id }}-${{ github.run_attempt }}

      - name: Build the index and the catalogue
        run: npx --no -- roster site
      - uses: actions/upload-pages-artifact@fc324d3547104276b827a68afc52ff2a11cc49c9 # v5.0.0
        with:
          path: public

  deploy:
    name: deploy
    needs: build
    if: needs.build.outputs.deploy == 'true'
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      pages: write # the deploy
      id-token: write # proves to Pages where the deploy comes from
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@cd2ce8fcbc39b97be8ca5fce6e763baed58fa128 # v5.0.0
