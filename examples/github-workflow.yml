# For .github/workflows/ of a Java project with a proftest.yaml. It expects the package that `make npm`
# writes to be checked in as tools/proftools-VERSION.tgz. Unpacked, that needs neither npm nor node.
name: JIT profile
on: pull_request
jobs:
  profile:
    runs-on: ubuntu-latest
    steps:
      # This checks out the pull request as merged, so the first parent is the branch that it goes into.
      - uses: actions/checkout@v4
        with: {fetch-depth: 2}
      - uses: actions/setup-java@v4
        with: {distribution: temurin, java-version: 21}
      - name: Unpack proftools
        run: |
          tar -xf tools/proftools-*.tgz -C "$RUNNER_TEMP"
          echo "$RUNNER_TEMP/package/bin" >>"$GITHUB_PATH"
      - name: Compare
        run: proftest --against HEAD^1 --github --markdown "$GITHUB_STEP_SUMMARY"
