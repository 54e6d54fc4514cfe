name: Scan for credentials
on: [push, pull_request]
permissions:
  contents: read
jobs:
  scan:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with: {go-version: stable, cache: false}
      - run: go install github.com/windlass-dev/windlass/cmd/windlass{,-cluster}@latest
      - run: windlass secrets scan
