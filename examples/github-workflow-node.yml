# For .github/workflows/ of a node project with a proftest.yaml. It expects the package that `make npm`
# writes to be checked in, and added with `npm install --save-dev ./tools/proftools-VERSION.tgz`.
name: JIT profile
on: pull_request
jobs:
  profile:
    runs-on: ubuntu-latest
    steps:
      # This checks out the pull request as merged, so the first parent is the branch that it goes into.
      - uses: actions/checkout@v4
        with: {fetch-depth: 2}
      - uses: actions/setup-node@v4
        with: {node-version: 26, cache: npm}
      - run: npm ci
      # With --no, npx fails if proftools is not installed, and fetches no package named proftest.
      - name: Compare
        run: npx --no -- proftest --against HEAD^1 --github --markdown "$GITHUB_STEP_SUMMARY"
