name: docs audit

on:
  schedule:
    - cron: "23 6 * * 1"
  workflow_dispatch:

permissions:
  contents: read
  issues: write

concurrency: firstrun-audit

jobs:
  audit:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: OWNER/firstrun@main
        id: firstrun
        with:
          command: audit
      - name: Update the one issue
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
          FOLDER: ${{ steps.firstrun.outputs.folder }}
        run: |
          number=$(gh issue list --label firstrun-audit --state open --json number --jq '.[0].number // empty')
          if [[ -n $number ]]; then
            gh issue edit "$number" --body-file "$FOLDER/issue.md"
          else
            gh label create firstrun-audit --force
            gh issue create --title "Docs audit" --label firstrun-audit --body-file "$FOLDER/issue.md"
          fi
