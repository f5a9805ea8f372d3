# For .github/workflows/ of a project with a proftest.yaml. It expects proftools as a submodule in
# tools/proftools.
name: JIT profile
on: pull_request
jobs:
  profile:
    runs-on: ubuntu-latest
    steps:
      # This checks out the pull request as merged, so the first parent is the branch that it goes into.
      - uses: actions/checkout@v4
        with: {submodules: true, fetch-depth: 2}
      - uses: actions/setup-java@v4
        with: {distribution: temurin, java-version: 21}
      - name: Build proftools
        run: |
          tools/proftools/scripts/need build
          make -C tools/proftools -j"$(nproc)"
          echo "$PWD/tools/proftools/build/bin" >>"$GITHUB_PATH"
      - name: Compare
        run: proftest --against HEAD^1 --github --markdown "$GITHUB_STEP_SUMMARY"
