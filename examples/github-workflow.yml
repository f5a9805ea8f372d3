# For .github/workflows/ of a Maven project. It expects proftools as a submodule in tools/proftools.
name: JIT profile
on: pull_request
jobs:
  profile:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with: {submodules: true}
      - uses: actions/setup-java@v4
        with: {distribution: temurin, java-version: 21}
      - name: Build proftools
        run: |
          tools/proftools/scripts/need build
          make -C tools/proftools -j"$(nproc)"
          echo "$PWD/tools/proftools/build/bin" >>"$GITHUB_PATH"
      - name: Record
        run: profrecord -o run.prof --runs 3 --include 'com.example.*' -- mvn -q test
      - name: Compare
        run: |
          profdiff --budget 2% --format markdown baselines/app run.prof >>"$GITHUB_STEP_SUMMARY" || true
          profdiff --budget 2% --format github baselines/app run.prof
