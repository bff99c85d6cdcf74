name: quickstart

on: pull_request

permissions:
  contents: read

jobs:
  firstrun:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: OWNER/firstrun@main
        with:
          local: .
          base: ${{ github.event.pull_request.base.sha }}
